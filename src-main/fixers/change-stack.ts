import type { Author, Change } from '../core/change.ts'
import { type CheckResult, couldNotRun, testCheckOf } from '../core/check.ts'
import { moveStep, stepBetween } from '../core/edits/edit-stack.ts'
import type { SetAside } from '../core/evidence.ts'
import type { Draft, Trial, EditSession, Workspace } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import type { FileEdit } from '../core/revision.ts'
import { weaknessFeedback } from '../core/strength.ts'
import { titleFor } from '../core/title.ts'
import { catchesSurvivor } from '../proof/mutants/catches.ts'
import type { ProveOptions, ProofResult, ProofSession } from '../proof/session.ts'
import { withoutSetAside } from '../proof/stages/set-aside.ts'
import { outdoes } from '../proof/verdict.ts'
import { isOnlyTests } from './edit-guards.ts'
import type { Fixer } from './fixer.ts'
import { isolate } from './isolate.ts'
import { type Layer, restacked, sharesFile, stepOf, topOf } from './layers.ts'
import { OpenEdits } from './open-edits.ts'

type Edits = readonly FileEdit[]

interface ProvedDraft {
  draft: Draft
  author: Author
  edits: FileEdit[]
  dependsOn: string[]
  proofResult: ProofResult
  /** The change that this is a new revision of. */
  revises: Change | null
}

export interface EditSessionOwner extends Pick<EditSession, 'signal' | 'note' | 'progress'> {
  submit(proved: ProvedDraft): Promise<Change>
  withdraw(change: Change, why: string): Promise<void>
  /** The tests with every change so far. */
  measured(tests: CheckResult | null): void
}

/** An agent may mend one place and get another wrong, in a line that then no passing test runs. */
const isSound = ({ proof, author, evidence }: Change) =>
  proof === 'proven' && (author.engine !== 'agent' || !evidence?.verdict.coverage?.notRun.length)

function trialOf({ verdict, checks }: ProofResult): Trial {
  return {
    verdict,
    tests: runnable(testCheckOf(checks), verdict.setAside),
    others: checks.filter((check) => check.kind !== 'test'),
  }
}

function runnable(tests: CheckResult | undefined, setAside: readonly SetAside[]): CheckResult | null {
  const own = tests && withoutSetAside(tests, setAside)
  return own && !couldNotRun(own) ? own : null
}

/**
 * Authors work on top of each other's changes, so that each sees what is left to fix. Every change is then
 * taken out of that stack and proved alone, or with as few of the earlier ones as it needs.
 */
export class ChangeStack {
  readonly layers: Layer[]
  /** What each kept change was submitted with. */
  readonly submitted = new Map<string, { under: Edits; top: Edits; proofResult: ProofResult }>()
  readonly #proofSession: ProofSession
  readonly #owner: EditSessionOwner
  #tests: CheckResult | null = null
  #fullTrials = false
  /** The last trial whose mutants were run, and the stack that it stood on. */
  #mutated: { under: Edits; result: ProofResult } | null = null
  /** The last change, if its author was told what its tests do not see. */
  #advisedOn: string | null = null

  constructor(proofSession: ProofSession, owner: EditSessionOwner, layers: Layer[] = []) {
    this.#proofSession = proofSession
    this.#owner = owner
    this.layers = layers
  }

  get top(): Edits {
    return topOf(this.layers)
  }

  /** Puts the layers that it started with into the workspace. */
  async load(): Promise<void> {
    const { checks } = await this.#proofSession.baseline()
    this.#tests = runnable(testCheckOf(checks), await this.#proofSession.setAside())
    if (this.layers.length > 0) this.#tests = trialOf(await this.#prove([], this.top)).tests
    await this.#proofSession.workspace.setEdits(this.top)
  }

  /** With `revises`, what is kept becomes a new revision of that change. */
  sessionFor(
    { author, openedTests = [], fullTrials = false }: Fixer,
    revises: Change | null = null,
  ): EditSession {
    this.#fullTrials = fullTrials
    const { workspace, runner } = this.#proofSession
    const owner = this.#owner
    const note: EditSession['note'] = (activity) => owner.note(activity)
    const open = new OpenEdits(workspace, { kept: () => this.top, openedTests, note })
    const keep = (top: Edits, draft: Draft) => {
      const earlier = draft.undescribed &&
        revises && { title: titleFor(stepBetween(this.top, top), revises), reason: revises.reason }
      return this.#keep(top, { ...draft, ...earlier }, author, revises)
    }
    return {
      workspace,
      checks: open.watch({
        ...runner,
        run: async (...check) =>
          withoutSetAside(await runner.run(...check), await this.#proofSession.setAside()),
      }),
      signal: owner.signal,
      note,
      progress: (progress) => owner.progress(progress),
      currentTests: () => this.#tests,
      openEdits: async () => stepBetween(this.top, await open.top()),
      trial: (options) =>
        open.checking((top) => (options?.mutants ? this.#trialWithMutants(top) : this.#trial(top))),
      catches: (survivor) => open.checking((top) => catchesSurvivor(this.#proofSession, top, survivor)),
      behaviour: (budgetMs) =>
        open.checking((top) =>
          this.#proofSession.compareBehaviour(this.top, top, { budgetMs, shrinks: false }),
        ),
      keep: (draft) =>
        open.checking(
          (top) => keep(top, draft),
          () => this.top,
        ),
      discard: () => workspace.setEdits(this.top),
      fork: () => this.#fork(),
    }
  }

  #prove(under: Edits, top: Edits, options: ProveOptions = {}): Promise<ProofResult> {
    return this.#proofSession.prove(under, top, {
      ...options,
      quick: this.#proofSession.times.slow && !this.#fullTrials,
    })
  }

  /** On top of earlier changes a trial is a draft, since a change is proved again alone when it is kept. */
  async #trial(top: Edits): Promise<Trial> {
    return trialOf(await this.#prove(this.top, top, { draft: this.layers.length > 0 }))
  }

  async #trialWithMutants(top: Edits): Promise<Trial> {
    const under = this.top
    const proved = await this.#prove(under, top, { draft: this.layers.length > 0 })
    const result = this.#mutatedAs(under, proved) ?? (await this.#proofSession.withMutants(proved))
    this.#mutated = { under, result }
    return trialOf(result)
  }

  #mutatedAs(under: Edits, { treeHash }: ProofResult): ProofResult | null {
    const known = this.#mutated
    return known?.result.treeHash === treeHash && stepBetween(known.under, under).length === 0
      ? known.result
      : null
  }

  async #fork(): Promise<Workspace> {
    const fork = await this.#proofSession.another()
    await fork.setEdits(this.top)
    return fork
  }

  /** A second try at the lines of a change that is not sound replaces it, and does not depend on it. */
  #correctsLast(last: Layer, top: Edits, author: Author): boolean {
    if (isSound(last.change) || last.change.author.engine !== author.engine) return false
    const step = stepBetween(last.top, top)
    return last.change.proof === 'failing'
      ? sharesFile(step, stepOf(last))
      : moveStep(step, last.top, last.under) === null
  }

  /** Tests that answer the advice on a change belong in that change. */
  #completesLast(last: Layer, top: Edits): boolean {
    return last.change.id === this.#advisedOn && stepBetween(last.top, top).every(isOnlyTests)
  }

  async #keep(top: Edits, draft: Draft, author: Author, revises: Change | null) {
    if (stepBetween(this.top, top).length === 0)
      throw new Refusal('invalid', 'There are no open edits to keep.')
    const tried = await this.#prove(this.top, top, { draft: this.layers.length > 0 })
    const trial = trialOf(tried)
    const advice = this.#mutatedAs(this.top, tried)
    const last = revises ? undefined : this.layers.at(-1)
    const completed = last && this.#completesLast(last, top) ? last.change : null
    const replaced = last && (completed || this.#correctsLast(last, top, author)) ? last : null
    const earlier = replaced ? this.layers.slice(0, -1) : [...this.layers]
    const under = topOf(earlier)
    if (replaced && stepBetween(under, top).length === 0) {
      await this.#owner.withdraw(replaced.change, 'Its author took the edits back.')
      this.layers.pop()
      this.#measured(trial)
      return { changeId: replaced.change.id, trial }
    }
    const alone = await isolate((...step) => this.#prove(...step), earlier, top)
    // A test that an earlier change has fixed is not what this one was for.
    const { verdict } = alone.proofResult
    verdict.missed = verdict.missed.filter((id) => trial.verdict.stillFailing.includes(id))
    verdict.mutants = this.#mutatedAs(alone.under, alone.proofResult)?.verdict.mutants ?? null
    const change = await this.#owner.submit({
      draft: completed ? { ...draft, title: completed.title, reason: completed.reason } : draft,
      author: { ...author, name: draft.authorName ?? author.name },
      edits: stepBetween(alone.under, alone.top),
      dependsOn: alone.dependsOn,
      proofResult: await this.#proofSession.forEvidence(alone.proofResult),
      revises: replaced?.change ?? revises,
    })
    this.layers.splice(earlier.length, 1, { change, under, top })
    this.submitted.set(change.id, alone)
    this.#advisedOn = advice && weaknessFeedback(advice.verdict) ? change.id : null
    this.#measured(trial)
    // The built-in fixers hold the source in memory, so the stack must not move under them.
    const outdone = author.engine === 'agent' && outdoes(trialOf(alone.proofResult).tests, trial.tests)
    return { changeId: change.id, trial: (outdone && (await this.#dropOutdoneBy(change))) || trial }
  }

  /** An earlier fix that only hid a symptom can be in the way of the real one, which does better without it. */
  async #dropOutdoneBy({ id, title }: Change): Promise<Trial | null> {
    const needed = new Set([id, ...this.layers.flatMap(({ change }) => change.dependsOn)])
    const dropped = this.layers.filter(
      ({ change }) => change.proof === 'proven' && this.submitted.has(change.id) && !needed.has(change.id),
    )
    const rest = restacked(this.layers.filter((layer) => !dropped.includes(layer)))
    if (dropped.length === 0 || !rest) return null
    const trial = trialOf(await this.#prove([], topOf(rest), { draft: true }))
    if (!outdoes(trial.tests, this.#tests)) return null
    for (const { change } of dropped)
      await this.#owner.withdraw(change, `"${title}" passes more tests without it.`)
    this.layers.splice(0, Infinity, ...rest)
    this.#measured(trial)
    return trial
  }

  /** Only once the gate has the stack's changes, or an outage would leave a figure for one that does not exist. */
  #measured({ tests }: Trial): void {
    this.#tests = tests
    this.#owner.measured(tests)
  }
}
