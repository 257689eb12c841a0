// One pass over some tests. A file, a group, a test and a subtest are each a Step in one tree.
import { AsyncLocalStorage } from 'node:async_hooks'
import { realTimers } from './isolation.mjs'

const SEPARATOR = ' › '
const AFTER_A_HANG = { fuel: 500_000, stepLimitMs: 1500 }
const owner = new AsyncLocalStorage()

const describe = (error) => String(error?.stack ?? error?.message ?? error).slice(0, 2000)

class Step {
  children = []
  seen = new Set()
  failure = null
  crashed = false
  hung = false
  fuelUsed = 0
  durationMs = 0
  #named = new Map()
  #open = null

  constructor(run, parent, id, name) {
    Object.assign(this, { run, parent, id, name })
    this.chosen = run.chosen === null || run.chosen.has(id) || Boolean(parent?.chosen)
  }

  /** null when the run was not asked for it. */
  child(name) {
    const repeats = this.#named.get(name) ?? 0
    this.#named.set(name, repeats + 1)
    const id = this.id + SEPARATOR + name + (repeats > 0 ? ` #${repeats + 1}` : '')
    if (this.run.stopped || !(this.chosen || this.run.needed.has(id))) return null
    const step = new Step(this.run, this, id, String(name))
    this.children.push(step)
    return step
  }

  /** `abandon` makes the runner move on from a step that will never end by itself. */
  enter(abandon) {
    const timer = realTimers.setTimeout(() => {
      if (this.run.current !== this) return void timer.refresh()
      this.run.noteHang()
      this.crash('The test timed out.')
    }, this.run.stepLimitMs)
    this.#open = { abandon, timer: timer.unref(), startedAt: performance.now() }
    this.run.current = this
  }

  leave() {
    if (!this.#open) return
    realTimers.clearTimeout(this.#open.timer)
    this.durationMs += performance.now() - this.#open.startedAt
    this.#open = null
    this.run.current = this.parent ?? this
  }

  fail(error) {
    this.failure ??= describe(error)
    if (this.run.bail && this.run.needed.has(this.id)) this.run.stop()
  }

  /** A failure that the project's real runner might not survive. */
  crash(error) {
    this.crashed = true
    this.fail(error)
    const abandon = this.#open?.abandon
    this.leave()
    abandon?.()
  }

  /** Runs `body` as this step, and settles however that ends. */
  async perform(body) {
    await new Promise((resolve) => {
      this.enter(resolve)
      const attempt = async () => body()
      owner
        .run(this, attempt)
        .catch((error) => this.fail(error))
        .then(resolve, resolve)
    })
    this.leave()
  }
}

export class TestRun {
  files = []
  current = null
  stopped = false

  constructor({ tests, bail, fuel, stepLimitMs }) {
    Object.assign(this, { bail, fuel, stepLimitMs })
    this.chosen = tests && new Set(tests)
    const withAncestors = (id) => id.split(SEPARATOR).map((_, depth, parts) => parts.slice(0, depth + 1))
    this.needed = new Set(tests?.flatMap(withAncestors).map((parts) => parts.join(SEPARATOR)))
    this.whenStopped = new Promise((resolve) => (this.resolveStopped = resolve))
  }

  stop() {
    this.stopped = true
    this.resolveStopped()
  }

  startFile(path) {
    const step = new Step(this, null, path, path)
    this.files.push(step)
    return step
  }

  /** One bug can hang many tests, so those after the first get less patience. */
  noteHang() {
    this.current.hung = true
    this.fuel = Math.min(this.fuel, AFTER_A_HANG.fuel)
    this.stepLimitMs = Math.min(this.stepLimitMs, AFTER_A_HANG.stepLimitMs)
  }

  burnFuel() {
    const step = this.current
    if (!step || ++step.fuelUsed <= this.fuel) return
    this.noteHang()
    step.crashed = true
    const error = new Error('The code ran without end.')
    step.fail(error)
    throw error
  }

  /** An error that nothing caught, unless it comes from work that an earlier run left behind. */
  blame(error) {
    const origin = owner.getStore()
    if (!origin || origin.run === this) this.current?.crash(error)
  }

  *steps(steps = this.files) {
    for (const step of steps) {
      yield step
      yield* this.steps(step.children)
    }
  }

  end() {
    this.stop()
    for (const step of this.steps()) step.leave()
    this.current = null
  }
}
