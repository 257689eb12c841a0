// Preloaded into the project's own test command, to write down what the probes in its source see.
const { appendFileSync } = require('node:fs')
const path = require('node:path')
const { sighting } = require('./value-kinds.cjs')

const log = path.join(process.env.COUNTERSIGN_SIGHTINGS, `${process.pid}.jsonl`)
const written = new Set()
const expectState = Symbol.for('$$jest-matchers-object')

/** `scope` is the probed code's global object, on which jest and vitest keep the running test. */
function runningTest(scope) {
  const vitestTask = scope.__vitest_worker__?.current
  if (vitestTask) return vitestTask.type === 'test' ? vitestTask.name : ''
  return scope[expectState]?.state?.currentTestName ?? ''
}

process.countersignProbe = (probe, value, scope) => {
  const seen = sighting(probe, value)
  const test = runningTest(scope)
  const key = `${seen} ${test}`
  if (written.has(key)) return
  written.add(key)
  // Written at once, because runners end their workers without an exit event.
  appendFileSync(log, `${JSON.stringify({ seen, test, entry: process.argv[1] ?? '' })}\n`)
}
