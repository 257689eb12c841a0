// Tests run as the project's own tape runs them, with its assertions. Only the queue is replaced.
import { inspect } from 'node:util'
import { addTest } from '../suite.mjs'

function watch(test, step) {
  test.on('result', (result) => {
    if (typeof result === 'string' || result.ok || result.todo) return
    step.fail(`${result.name}: ${inspect(result.actual)}\n${result.error?.stack ?? ''}`)
  })
  test.on('test', (subtest) => {
    const body = subtest._cb
    if (!body || subtest._skip) return
    const child = step.child(subtest.name)
    // A subtest that is left out still runs, empty, because its parent's plan counts it.
    subtest._cb = (t) => (child ? runSubtest(t, body, child) : t.end())
  })
}

function runSubtest(subtest, body, step) {
  watch(subtest, step)
  subtest.prependOnceListener('end', () => step.leave())
  step.enter(() => {
    subtest.ended = true
    subtest.emit('end')
  })
  try {
    return body.call(subtest, subtest)
  } catch (error) {
    return step.crash(error)
  }
}

function runTest(test, step) {
  return new Promise((resolve) => {
    watch(test, step)
    test.once('end', resolve)
    try {
      test.run()
    } catch (error) {
      step.crash(error)
    }
  })
}

export function tapeStandIn(loadReal) {
  const { Test } = loadReal()
  const tape = (...args) => {
    const name = args.find((arg) => typeof arg === 'string') ?? '(anonymous)'
    if (!args.some((arg) => arg?.skip)) addTest(name, (step) => runTest(new Test(...args), step))
  }
  const ignore = () => {}
  return Object.assign(tape, {
    test: tape,
    only: tape,
    Test,
    skip: ignore,
    onFinish: ignore,
    onFailure: ignore,
  })
}
