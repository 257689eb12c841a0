// Gives each input to the version that is loaded, and writes down what came of it.
'use strict'
const { openSync, readFileSync, writeSync } = require('node:fs')
const path = require('node:path')
const { setInterval } = require('node:timers')
const { CallTimer } = require('./call-timer.cjs')
const { call, Exit } = require('./call.cjs')
const { attempt, scope } = require('./scope.cjs')

function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  return () => {
    state = (state + 0x6d2b79f5) | 0
    const mixed = Math.imul(state ^ (state >>> 15), state | 1)
    return (Math.imul(mixed ^ (mixed >>> 13), 0x85ebca6b) >>> 0) / 2 ** 32
  }
}

module.exports = function replay(folder, { seed, repeats, limitMs }) {
  const marks = new Set()
  const timer = new CallTimer(limitMs)

  function* outcomeOf({ id, input }) {
    const caller = scope.callers.get(id)
    if (!caller) return { how: 'unloaded' }
    let first
    for (let repeat = 0; repeat < repeats && first?.how !== 'hangs'; repeat++) {
      scope.realm.Math.random = seeded(seed + repeat)
      yield* timer.beginCall()
      const outcome = yield* call(caller, input, limitMs)
      if (first && JSON.stringify(outcome) !== JSON.stringify(first)) return { how: 'unsteady' }
      first = outcome
    }
    return first
  }

  return {
    declare: (...given) => scope.declare(...given),
    mark: (mark) => void marks.add(mark),

    /** Never ends: Countersign stops the run once it has read the last line. `imports` have a path or null each. */
    async serve(realm, imports) {
      setInterval(() => {}, 1000)
      const file = attempt(() => openSync(path.join(folder, 'outcomes'), 'wx'))
      if (file === undefined) return new Promise(() => {})
      const write = (line) => writeSync(file, `${JSON.stringify(line)}\n`)
      for (const event of ['uncaughtException', 'unhandledRejection'])
        process.removeAllListeners(event).on(event, () => {})
      // What is drawn while a file loads must differ between the two looks, or it would pass for steady.
      realm.Math.random = seeded(seed)
      for (const [source, load] of imports)
        if (!scope.paths.has(source)) await (async () => load())().catch(() => {})
      for (const each of new Set([process, realm.process]))
        each.exit = (code) => {
          throw new Exit(code)
        }
      for (const method of ['log', 'info', 'warn', 'error', 'debug']) realm.console[method] = () => {}
      write({ ready: true })
      const trials = JSON.parse(readFileSync(path.join(folder, 'inputs.json'), 'utf8'))
      let index = 0
      const answer = (outcome) => write({ index: index++, outcome, marks: [...marks] })
      function* rest() {
        while (index < trials.length) {
          marks.clear()
          answer(yield* outcomeOf(trials[index]))
        }
      }
      await timer.run(rest, () => answer({ how: 'hangs' }))
      openSync(path.join(folder, 'done'), 'w')
      return new Promise(() => {})
    },
  }
}
