// Traces each failing test to the edit that broke it, and takes that back. See docs/regressions.md.
import type { EditSession } from '../../core/ports.ts'
import { type Culprit, describeOrigin } from '../../core/regression.ts'
import { count } from '../../core/words.ts'
import { type Failure, failuresIn } from './failures.ts'
import { type Setting, Settlement } from './settle.ts'
import { type Origin, type Step, stepsFrom, Tracer } from './trace.ts'
import { TimeUp, Trials } from './trials.ts'
import { Versions } from './versions.ts'

export class RegressionSearch {
  readonly culprits: Culprit[] = []
  readonly #setting: Setting
  readonly #looked = new Set<string>()
  #steps: Step[] = []
  #untraced = 0
  #outOfTime = false

  constructor(editSession: EditSession, terms: Setting['terms'], deadline: number) {
    const tests = editSession.currentTests()!
    const versions = new Versions(terms.history, editSession, failuresIn(tests))
    this.#setting = { editSession, terms, versions, trials: new Trials(editSession, tests, deadline) }
  }

  get runs(): number {
    return this.#setting.trials.runs
  }

  async run(): Promise<void> {
    const { versions, terms } = this.#setting
    const { head, uncommitted } = terms.history
    const paths = uncommitted.filter(versions.isCode)
    const commits = await stepsFrom(versions, head, terms.since)
    this.#steps = [...(paths.length > 0 ? [{ commit: null, parent: head, paths }] : []), ...commits]
    await versions.refresh()
    // Mending a crash brings out the failures that it hid.
    while (this.#steps.length > 0 && !this.#outOfTime) {
      const unseen = this.#failing().filter(({ name }) => !this.#looked.has(name))
      if (unseen.length === 0) return
      for (const { origin, failures } of await this.#traceAll(unseen)) await this.#settle(origin, failures)
    }
  }

  #failing(): Failure[] {
    return failuresIn(this.#setting.editSession.currentTests())
  }

  /** The newest origin first, since a test that two edits broke passes only once the later is undone too. */
  async #traceAll(failures: Failure[]) {
    const { editSession, versions, trials } = this.#setting
    const tracer = new Tracer(versions, trials, failures)
    const origins = new Map<string, { origin: Origin; failures: Failure[] }>()
    try {
      for (const [done, failure] of failures.entries()) {
        const label = 'Looking for where the failing tests began to fail'
        editSession.progress({ phase: 'repair', label, done, total: failures.length })
        this.#looked.add(failure.name)
        const origin = await tracer.trace(failure, this.#steps)
        const key = origin?.steps.map(({ commit }) => commit?.id ?? '').join() ?? ''
        if (!origin) this.#untraced++
        else if (origins.has(key)) origins.get(key)!.failures.push(failure)
        else origins.set(key, { origin, failures: [failure] })
      }
    } catch (error) {
      if (!(error instanceof TimeUp)) throw error
      this.#outOfTime = true
    }
    return [...origins.values()].sort((a, b) => a.origin.age - b.origin.age)
  }

  async #settle(origin: Origin, traced: Failure[]): Promise<void> {
    const { editSession, terms } = this.#setting
    const failing = new Set(this.#failing().map(({ name }) => name))
    const failures = traced.filter(({ name }) => failing.has(name))
    if (failures.length === 0) return
    const settlement = new Settlement(this.#setting, origin, this.#steps, failures)
    const culprit = await settlement.settle()
    if (culprit) {
      const { diff: _diff, ...regression } = culprit
      this.culprits.push(culprit)
      terms.onFound(regression)
      editSession.note({ kind: 'step', outcome: 'ok', text: describeOrigin(regression) })
    }
    await this.#settle(
      origin,
      failures.filter((failure) => !settlement.failures.includes(failure)),
    )
  }

  /** What there is to say beside the culprits. */
  remarks(): string[] {
    if (this.#outOfTime) return ['The search for regressions ran out of time: raise the time limit.']
    if (this.#untraced === 0) return []
    const commits = this.#steps.filter(({ commit }) => commit).length
    const where =
      commits > 0 ? `the last ${count(commits, 'commit')} that changed code` : 'the uncommitted edits'
    const deeper = this.#setting.terms.history.shallow
      ? ' This clone is shallow: "git fetch --unshallow" lets the search go further back.'
      : ''
    return [`No regression was found behind ${count(this.#untraced, 'failure')}, in ${where}.${deeper}`]
  }
}
