// What comes of one origin: its hunks are narrowed, named and, where that holds, taken back.
import type { Files } from '../../core/history.ts'
import type { EditSession } from '../../core/ports.ts'
import { commitText, type Culprit, type Regression, type Undoing } from '../../core/regression.ts'
import type { FileEdit } from '../../core/revision.ts'
import { blame, diffOf, makersOf } from './blame.ts'
import type { Failure } from './failures.ts'
import { suspicionOf } from './likelihood.ts'
import { narrow, narrowWithLater, type Tools } from './narrow.ts'
import type { Ground, RegressionTerms } from './regression-fixer.ts'
import { draftOf, takeBack } from './take-back.ts'
import type { Origin, Step } from './trace.ts'
import { TimeUp } from './trials.ts'
import type { Hunk } from './undo/hunks.worker.ts'
import { hunkJobs } from './undo/jobs.ts'
import { rangeOf } from './undo/undo.ts'

export interface Setting extends Tools {
  editSession: EditSession
  terms: RegressionTerms & Ground
}

export class Settlement {
  /** Those that it has accounted for. The origin's others need hunks of their own. */
  failures: Failure[]
  readonly #setting: Setting
  readonly #origin: Origin
  readonly #laterSteps: Step[]
  #hunks: Hunk[] = []
  #laterHunks: Hunk[] = []

  /** `steps` are all that were searched. */
  constructor(setting: Setting, origin: Origin, steps: Step[], failures: Failure[]) {
    this.#setting = setting
    this.#origin = origin
    this.#laterSteps = steps.slice(0, Math.ceil(origin.age))
    this.failures = failures
  }

  /** null when the test proves to be flaky. */
  async settle(): Promise<Culprit | null> {
    const { mask, undo } = this.#setting.terms
    const undoing = await this.#attempt().catch((error: unknown): Undoing => {
      if (error instanceof TimeUp) return { kind: undo ? 'out_of_time' : 'not_asked' }
      throw error
    })
    return undoing && { ...(await this.#described()), undoing, diff: await mask(diffOf(this.#hunks)) }
  }

  async #described(): Promise<Omit<Regression, 'undoing'>> {
    const { versions, terms } = this.#setting
    const { true: later = [], false: own = [] } = Object.groupBy(
      this.#hunks,
      (hunk) => `${this.#laterHunks.includes(hunk)}`,
    )
    const masked = async (commit: Regression['commit']) => {
      if (!commit) return null
      const { id, author, date, subject } = commit
      return { id, author, date, subject: await terms.mask(subject) }
    }
    const { commit, orLater } = await blame(versions, this.#origin.steps, own)
    const others = await makersOf(versions, this.#laterSteps, later)
    return {
      tests: await Promise.all(this.failures.map(({ name }) => terms.mask(name))),
      commit: await masked(commit),
      orLater,
      alsoBrokenBy: await Promise.all(others.map((step) => masked(step.commit))),
      hunks: this.#hunks.flatMap(({ today }) => (today ? rangeOf(today) : [])),
    }
  }

  /** The likeliest first. */
  async #hunksOf(step: FileEdit[], later: FileEdit[]): Promise<Hunk[]> {
    const suspicion = suspicionOf(this.failures)
    const hunks = await hunkJobs.run('hunksOfStep', [step, later], this.#setting.editSession.signal)
    return hunks.sort((a, b) => suspicion(b.atTheTime.path) - suspicion(a.atTheTime.path))
  }

  async #attempt(): Promise<Undoing | null> {
    const setting = this.#setting
    const { versions, trials, editSession, terms } = setting
    const { steps, good } = this.#origin
    trials.checkTime()
    editSession.progress({
      phase: 'repair',
      label: `Narrowing ${commitText((await this.#described()).commit)}`,
    })
    const bad = (await versions.at(steps[0]!.commit?.id ?? null))!
    const before = (await versions.at(steps.at(-1)!.parent))!
    const later = await versions.step(bad, versions.today)
    const all = await this.#hunksOf(await versions.step(before, bad), later)
    let narrowed = await narrow(setting, all, await versions.combine(bad, good), this.failures)
    this.#hunks = narrowed.hunks
    const isRewritten = narrowed.hunks.some(({ today }) => !today)
    if (narrowed.mended.length === 0 && narrowed.hunks.length > 0 && !isRewritten) {
      this.#laterHunks = await this.#hunksOf(later, [])
      narrowed = (await narrowWithLater(setting, narrowed.hunks, this.#laterHunks, this.failures)) ?? narrowed
      this.#hunks = narrowed.hunks
    }
    if (narrowed.mended.length > 0) this.failures = narrowed.mended

    let undoing: Undoing = {
      kind: !terms.undo ? 'not_asked' : isRewritten ? 'rewritten_since' : 'not_enough',
    }
    if (terms.undo && narrowed.mended.length > 0) {
      const taken = await takeBack(editSession, setting, narrowed, terms.mayEdit)
      if (Array.isArray(taken)) return this.#keep(taken, all.length)
      undoing = await this.#masked(taken)
    }
    return (await this.#repeats()) ? undoing : null
  }

  async #keep(taken: Hunk[], of: number): Promise<Undoing> {
    const { editSession, versions } = this.#setting
    // Single lines of a later hunk are later work too.
    this.#laterHunks.push(...this.#laterHunks.flatMap(({ parts }) => parts))
    this.#hunks = taken
    const { changeId } = await editSession.keep(draftOf(await this.#described(), taken.length, of))
    await versions.refresh()
    return { kind: 'proposed', changeId }
  }

  async #masked(undoing: Undoing): Promise<Undoing> {
    const { mask } = this.#setting.terms
    if (undoing.kind === 'unproven') return { ...undoing, reason: await mask(undoing.reason) }
    if (undoing.kind !== 'breaks') return undoing
    return { ...undoing, tests: await Promise.all(undoing.tests.map((id) => mask(id))) }
  }

  /** With no proof behind it, a commit is named only if the test passes before it and fails today once more. */
  async #repeats(): Promise<boolean> {
    const { trials, versions } = this.#setting
    const passes = async (files: Files) =>
      (await trials.see(files, this.failures[0]!, [], { again: true })).status === 'passed'
    return (await passes(this.#origin.good)) && !(await passes(versions.today))
  }
}
