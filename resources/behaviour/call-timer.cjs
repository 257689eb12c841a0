// Ends a call that never returns. Each time limit costs Node a thread, so many quick calls share one.
'use strict'
const { performance } = require('node:perf_hooks')
const vm = require('node:vm')

const cpuUsage = process.cpuUsage.bind(process)
const now = performance.now.bind(performance)
const LONGEST_WAIT = 16

class CallTimer {
  #context = vm.createContext({})
  #script = new vm.Script('step()')
  #startedAt = 0
  #usage

  constructor(limitMs) {
    this.limitMs = limitMs
  }

  /** Pauses, to be given a new limit, once a part of this one is used up. */
  *beginCall() {
    if (now() - this.#startedAt > this.limitMs / 4) yield
    this.#usage = cpuUsage()
  }

  /** Runs the generator that `start` gives, and waits for what it yields. After a time-out, it starts it again. */
  async run(start, onHang) {
    let [steps, patience, resume] = [start(), 1, (own) => own.next()]
    for (;;) {
      let step
      try {
        this.#startedAt = now()
        this.#context.step = () => resume(steps)
        step = this.#script.runInContext(this.#context, { timeout: this.limitMs * patience })
      } catch (error) {
        if (error?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
        // Time that went to other processes is no sign of a hang.
        const hung = cpuUsage(this.#usage).user / 1000 > this.limitMs / 2 || patience === LONGEST_WAIT
        if (hung) onHang()
        ;[steps, patience, resume] = [start(), hung ? 1 : 2 * patience, (own) => own.next()]
        continue
      }
      if (step.done) return
      resume = await Promise.resolve(step.value).then(
        (value) => (own) => own.next(value),
        (error) => (own) => own.throw(error),
      )
    }
  }
}

module.exports = { CallTimer }
