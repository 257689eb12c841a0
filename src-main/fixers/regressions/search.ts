// Traces each failing test to the edit that broke it, and takes that back. See docs/regressions.md.
import type { EditSession } from '../../core/ports.ts'
import {
  commitText,
  type Culprit,
  describeOrigin,
  type Regression,
  type Undoing,
} from '../../core/regression.ts'
import { count } from '../../core/words.ts'
import { blame, diffOf } from './blame.ts'
import { type Failure, failuresIn } from './failures.ts'
import { suspicionOf } from './likelihood.ts'
import { narrow, type Tools } from './narrow.ts'
import type { Ground, RegressionTerms } from './regression-fixer.ts'
import { draftOf, takeBack } from './take-back.ts'
import { type Origin, type Step, stepsFrom, Tracer } from './trace.ts'
import { TimeUp, Trials } from './trials.ts'
import type { Hunk } from './undo/hunks.worker.ts'
import { hunkJobs } from './undo/jobs.ts'
import { Versions } from './versions.ts'

export class RegressionSearch {
  readonly culprits: Culprit[] = []
  /** The failures that no earlier version was seen to pass. */
  neverPassed = 0
  outOfTime = false
  steps: Step[] = []
  readonly #editSession: EditSession
  readonly #terms: RegressionTerms & Ground
  readonly #tools: Tools
  readonly #looked = new Set<string>()

  constructor(editSession: EditSession, terms: RegressionTerms & Ground, deadline: number) {
    const tests = editSession.currentTests()!
    this.#editSession = editSession
    this.#terms = terms
    this.#tools = {
      versions: new Versions(terms.history, editSession.workspace, tests, failuresIn(tests)),
      trials: new Trials(editSession, tests, deadline),
    }
  }

  get runs(): number {
    return this.#tools.trials.runs
  }

  async run(): Promise<void> {
    const { versions } = this.#tools
    const { head, uncommitted } = versions.history
    const paths = uncommitted.filter(versions.isCode)
    const commits = await stepsFrom(versions, head, this.#terms.since)
    this.steps = [...(paths.length > 0 ? [{ commit: null, parent: head, paths }] : []), ...commits]
    await versions.refresh()
    // Mending a crash brings out the failures that it hid.
    for (
      let failures = this.#unseen();
      this.steps.length > 0 && failures.length > 0;
      failures = this.#unseen()
    ) {
      const origins = await this.#traceAll(failures)
      for (const { origin, failures: own } of origins) await this.#settle(origin, own)
      if (this.outOfTime) return
    }
  }

  #failing = () => failuresIn(this.#editSession.currentTests())

  #unseen(): Failure[] {
    return this.#failing().filter(({ name }) => !this.#looked.has(name))
  }

  #noteTimeUp = (error: unknown): void => {
    if (!(error instanceof TimeUp)) throw error
    this.outOfTime = true
  }

  /** The newest origin first, since a test that two edits broke passes only once the later is undone too. */
  async #traceAll(failures: Failure[]) {
    const tracer = new Tracer(this.#tools.versions, this.#tools.trials, failures)
    const origins = new Map<string, { origin: Origin; failures: Failure[] }>()
    const traceEach = async () => {
      for (const [done, failure] of failures.entries()) {
        const label = 'Looking for where the failing tests began to fail'
        this.#editSession.progress({ phase: 'repair', label, done, total: failures.length })
        this.#looked.add(failure.name)
        const origin = await tracer.trace(failure, this.steps)
        const key = origin?.steps.map(({ commit }) => commit?.id ?? '').join() ?? ''
        if (!origin) this.neverPassed++
        else if (origins.has(key)) origins.get(key)!.failures.push(failure)
        else origins.set(key, { origin, failures: [failure] })
      }
    }
    await traceEach().catch(this.#noteTimeUp)
    return [...origins.values()].sort((a, b) => a.origin.age - b.origin.age)
  }

  async #settle({ steps, good, age }: Origin, traced: Failure[]): Promise<void> {
    const { versions, trials } = this.#tools
    const { mask, undo, mayEdit } = this.#terms
    const editSession = this.#editSession
    const failing = new Set(this.#failing().map(({ name }) => name))
    const failures = traced.filter(({ name }) => failing.has(name))
    if (failures.length === 0) return
    let [named, hunks] = [failures, [] as Hunk[]]
    const originOf = async (): Promise<Omit<Regression, 'undoing'>> => {
      const { commit, ...rest } = await blame(versions, steps, hunks)
      const tests = await Promise.all(named.map(({ name }) => mask(name)))
      return { tests, commit: commit && { ...commit, subject: await mask(commit.subject) }, ...rest }
    }

    /** null when the test proves to be flaky. */
    const attempt = async (): Promise<Undoing | null> => {
      trials.checkTime()
      editSession.progress({ phase: 'repair', label: `Narrowing ${commitText((await originOf()).commit)}` })
      const bad = (await versions.at(steps[0]!.commit?.id ?? null))!
      const before = (await versions.at(steps.at(-1)!.parent))!
      const [step, later] = [await versions.step(before, bad), await versions.step(bad, versions.today)]
      const suspicion = suspicionOf(failures)
      const all = (await hunkJobs.run('hunksOfStep', [step, later], editSession.signal)).sort(
        (a, b) => suspicion(b.atTheTime.path) - suspicion(a.atTheTime.path),
      )
      const narrowed = await narrow(this.#tools, all, await versions.combine(bad, good), failures)
      hunks = narrowed.hunks
      if (narrowed.mended.length > 0) named = narrowed.mended
      const taken =
        narrowed.mended.length > 0 && undo
          ? await takeBack(editSession, this.#tools, narrowed, mayEdit)
          : null
      if (Array.isArray(taken)) {
        hunks = taken
        const { changeId } = await editSession.keep(draftOf(await originOf(), hunks.length, all.length))
        await versions.refresh()
        return { kind: 'proposed', changeId }
      }
      // With no proof behind it, a commit is named only if both results repeat.
      const again = async (files: typeof good) =>
        (await trials.see(files, named[0]!, [], { again: true })).status
      if ((await again(good)) !== 'passed' || (await again(versions.today)) === 'passed') return null
      if (taken?.kind === 'breaks')
        return { ...taken, tests: await Promise.all(taken.tests.map((id) => mask(id))) }
      if (taken?.kind === 'unproven') return { ...taken, reason: await mask(taken.reason) }
      if (taken || !undo) return taken ?? { kind: 'not_asked' }
      return { kind: hunks.some(({ today }) => !today) ? 'rewritten_since' : 'not_enough' }
    }

    const undoing = await attempt().catch((error: unknown): Undoing => {
      this.#noteTimeUp(error)
      return { kind: undo ? 'out_of_time' : 'not_asked' }
    })
    if (undoing) {
      const regression = { ...(await originOf()), undoing }
      this.culprits.push({ ...regression, diff: await mask(diffOf(hunks)) })
      this.#terms.onFound(regression)
      editSession.note({ kind: 'step', outcome: 'ok', text: describeOrigin(regression) })
    }
    const rest = failures.filter((failure) => !named.includes(failure))
    if (rest.length > 0) await this.#settle({ steps, good, age }, rest)
  }

  /** What there is to say beside the culprits. */
  remarks(): string[] {
    if (this.outOfTime) return ['The search for regressions ran out of time: raise the time limit.']
    if (this.neverPassed === 0) return []
    const commits = this.steps.filter(({ commit }) => commit).length
    const where =
      commits > 0 ? `the last ${count(commits, 'commit')} that changed code` : 'the uncommitted edits'
    const deeper = this.#tools.versions.history.shallow
      ? ' This clone is shallow: "git fetch --unshallow" lets the search go further back.'
      : ''
    return [`No regression was found behind ${count(this.neverPassed, 'failure')}, in ${where}.${deeper}`]
  }
}
