// node:test runs once in a process and can't be reset, so its declarations and test context are redone here.
import assert from 'node:assert'
import { mock } from 'node:test'
import { addGroup, addHook, addTest, callWithDone } from '../suite.mjs'

const ignore = () => {}
const hookKinds = ['before', 'after', 'beforeEach', 'afterEach']
const assertions = Object.keys(assert).filter((name) => /^[a-z]/.test(name))

function readArguments(args) {
  const body = args.find((arg) => typeof arg === 'function') ?? ignore
  const options = args.find((arg) => arg !== null && typeof arg === 'object') ?? {}
  const name = args.find((arg) => typeof arg === 'string') ?? (body.name || '<anonymous>')
  return { name, body, plan: options.plan, skip: options.skip || options.todo }
}

async function runTest({ body, plan }, step) {
  const hooks = { before: [], after: [], beforeEach: [], afterEach: [] }
  const runHooks = async (list) => {
    for (const hook of list) await callWithDone(hook, t, [t], step)
  }
  let counted = 0
  let subtests = Promise.resolve()
  let tracker
  const counting = (check) => {
    return (...args) => {
      counted++
      return check(...args)
    }
  }
  const t = {
    name: step.name,
    signal: new AbortController().signal,
    diagnostic: ignore,
    skip: ignore,
    todo: ignore,
    runOnly: ignore,
    plan: (expected) => (plan = expected),
    assert: Object.fromEntries(assertions.map((name) => [name, counting(assert[name])])),
    get mock() {
      return (tracker ??= new mock.constructor())
    },
    ...Object.fromEntries(hookKinds.map((kind) => [kind, (hook) => hooks[kind].push(hook)])),
    test: counting((...args) => {
      const subtest = readArguments(args)
      const child = subtest.skip ? null : step.child(subtest.name)
      if (!child) return subtests
      return (subtests = subtests.then(async () => {
        await runHooks([...hooks.before.splice(0), ...hooks.beforeEach])
        await child.perform(() => runTest(subtest, child))
        await runHooks(hooks.afterEach)
      }))
    }),
  }
  try {
    await callWithDone(body, t, [t], step)
    await subtests
    if (plan !== undefined && plan !== counted)
      throw new Error(`Planned ${plan} assertions, and made ${counted}.`)
  } finally {
    await runHooks(hooks.after)
    tracker?.reset()
  }
}

function test(...args) {
  const declared = readArguments(args)
  if (!declared.skip) addTest(declared.name, (step) => runTest(declared, step))
  return Promise.resolve()
}

function describe(...args) {
  const { name, body, skip } = readArguments(args)
  if (!skip) addGroup(name, () => body({ name }))
  return Promise.resolve()
}

const hook = (kind) => (body) => addHook(kind, (step) => runTest({ body }, step))

Object.assign(describe, { only: describe, skip: ignore, todo: ignore })

export const nodeTest = Object.assign(test, {
  test,
  it: test,
  only: test,
  skip: ignore,
  todo: ignore,
  describe,
  suite: describe,
  mock,
  ...Object.fromEntries(hookKinds.map((kind) => [kind, hook(kind)])),
})
