import { inspectRevision } from '../analysis/inspect.ts'
import { type CheckResult, couldNotRun, testCheckOf } from '../core/check.ts'
import { stepBetween } from '../core/edits/edit-stack.ts'
import type { Behaviour, Evidence, SetAside, Verdict } from '../core/evidence.ts'
import { describeFault } from '../core/faults.ts'
import type { CheckRunner, Workspace } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import { isRunnerConfig, isTestFile } from '../runners/test-files.ts'
import { maskTestNames } from '../secrets/masking.ts'
import { compareBehaviour } from './behaviour/compare-behaviour.ts'
import { type CachedCheckRunner, filesOf, type Measurement, type Selection } from './cached-check-runner.ts'
import { textIn } from './cases/split-step.ts'
import type { CheckTimes } from './check-times.ts'
import { compareByCase, type RepeatOptions, replaceOldTests } from './compare-by-case.ts'
import { narrowTo } from './compare-tests.ts'
import { isDisturbed } from './coverage/disturbance.ts'
import { type ChangedFile, changedCodeIn, requestFor } from './coverage/request.ts'
import { followUp, type FollowUpOptions } from './follow-up.ts'
import type { FollowUp, Proved } from './proved.ts'
import { freshBaseline, stillFails, storedBaseline } from './stages/baseline.ts'
import { coverageStage } from './stages/coverage.ts'
import { NotInstalled } from './stages/dependencies.ts'
import { behindSetAside, setAsideStage } from './stages/set-aside.ts'
import { shortcutsStage } from './stages/shortcuts.ts'
import { failed, stageInput } from './stages/stage.ts'
import { syntaxStage } from './stages/syntax.ts'
import { judge, type Observations } from './verdict.ts'

type Edits = readonly FileEdit[]

/** Evidence that is not yet tied to a revision. */
export type ProofResult = Omit<Evidence, 'digest'>

export interface ProveOptions extends RepeatOptions {
  /** Runs only the failing and related tests. */
  quick?: boolean
}

/** A page with examples in it may be run as a test. */
const isProse = ({ path, base }: FileEdit) =>
  /\.(md|rst|adoc)$|(^|\/)(LICEN[CS]E|AUTHORS|NOTICE)(\.txt)?$/i.test(path) &&
  !isTestFile(path) &&
  !isRunnerConfig(path) &&
  !textIn(base).includes('>>> ')

/** A workspace with its checks ready. It measures what edits do, in stages that each run only what they need. */
export class ProofSession {
  readonly workspace: Workspace
  readonly runner: CheckRunner
  readonly times: CheckTimes
  /** Another workspace, released with this one. */
  readonly another: () => Promise<Workspace>
  readonly #checks: CachedCheckRunner
  readonly #base: Edits
  #baseline: Measurement | null = null
  /** Tests already seen to pass more than once with a fix. */
  readonly #confirmed = new Set<string>()
  readonly #proved = new WeakMap<Verdict, Proved>()

  /** `base` turns the folder into the old code. */
  constructor(checks: CachedCheckRunner, base: Edits, another: () => Promise<Workspace>) {
    this.workspace = checks.setup.workspace
    this.runner = checks.setup.runner
    this.times = checks.setup.times
    this.another = another
    this.#checks = checks
    this.#base = base
  }

  /** The old code's results. */
  async baseline(): Promise<Measurement> {
    return this.#baseline ?? this.#settle(await storedBaseline(this.#checks, this.#base))
  }

  /** Takes stored results as the baseline if their failures hold, and otherwise measures it. */
  async #settle(stored: Measurement | null, after?: Measurement): Promise<Measurement> {
    const holds = stored && (await stillFails(this.#checks, stored, after))
    if (holds) for (const check of stored.checks) this.#checks.setup.onStored(check)
    return (this.#baseline = holds ? stored : await freshBaseline(this.#checks, this.#base))
  }

  /** The old code's failures that the copy or the sandbox caused. */
  async setAside(): Promise<SetAside[]> {
    const baseline = await this.baseline()
    if (baseline.setAside) return baseline.setAside
    baseline.setAside = await setAsideStage(this.#checks, baseline)
    if (testCheckOf(baseline.checks)?.outcome === 'failed') await this.#checks.store(baseline)
    return baseline.setAside
  }

  /** What going from the stack `under` to the stack `top` does. */
  async prove(under: Edits, top: Edits, options: ProveOptions = {}): Promise<ProofResult> {
    const { dependencies } = this.#checks.setup
    try {
      const result = await dependencies.during(under, top, () => this.#prove(under, top, options))
      if (dependencies.wereApart(result.treeHash))
        result.verdict.reasons.push(
          'The dependencies that it declares were installed for it, apart from the folder.',
        )
      return result
    } catch (error) {
      if (!(error instanceof NotInstalled)) throw error
      const unparseable = await syntaxStage(stepBetween(under, top), this.#checks.setup.masker)
      const nothing = judge({
        before: [],
        after: [],
        flaky: new Set(),
        overwritten: [],
        gaming: [],
        unparseable,
      })
      const reasons = [
        ...unparseable.map(describeFault),
        `It changes the dependencies, and could not be tested with them. ${error.message}`,
      ]
      const treeHash = await this.#checks.load(top)
      return { treeHash, scope: 'full', verdict: { ...nothing, reasons }, checks: [] }
    }
  }

  /** What a result of this session's `prove` rests on, or null if no check ran for it. */
  groundsOf({ verdict }: ProofResult): Proved | null {
    return this.#proved.get(verdict) ?? null
  }

  /** A result of `prove`, fit to be stored and shown. */
  forEvidence(result: ProofResult): Promise<ProofResult> {
    const oldChecks = this.groundsOf(result)?.before.checks ?? []
    return maskTestNames(result, [...oldChecks, ...result.checks], this.#checks.setup.masker)
  }

  async followUp(proved: Proved, options: FollowUpOptions): Promise<FollowUp | null> {
    const found = await followUp(this.#checks, proved, options)
    return maskTestNames(found, proved.after.checks, this.#checks.setup.masker)
  }

  /**
   * The inputs on which the stacks `under` and `top` differ, whether or not either was proved. To weigh two
   * candidates, compare the `differ` counts in `compared`, and set `shrinks` to false. The workspace is left with `top`.
   */
  async compareBehaviour(
    under: Edits,
    top: Edits,
    { budgetMs, shrinks }: { budgetMs: number; shrinks?: boolean },
  ): Promise<Behaviour> {
    const checks = this.#checks
    const { checks: results } = await this.baseline()
    const signal = AbortSignal.any([checks.setup.signal, AbortSignal.timeout(Math.ceil(budgetMs))])
    const deadline = performance.now() + budgetMs
    const found = await compareBehaviour({ checks, under, top, results, signal, deadline, shrinks })
    checks.setup.signal.throwIfAborted()
    return found
  }

  /** A result of `prove` with its mutants, or if it is failing its culprit, as far as the budget allows. */
  async withMutants(result: ProofResult): Promise<ProofResult> {
    const [proved, budgetMs] = [this.groundsOf(result), this.times.mutantsMs]
    if (!proved || budgetMs === 0 || result.verdict.proof === 'untested') return result
    const found = await this.followUp(proved, { budgetMs, only: 'mutants' })
    this.#checks.setup.signal.throwIfAborted()
    return { ...result, verdict: { ...result.verdict, ...found } }
  }

  async #prove(under: Edits, top: Edits, options: ProveOptions): Promise<ProofResult> {
    const step = stepBetween(under, top)
    const only = options.quick ? await this.#selectionFor(step) : undefined
    const { gaming } = await inspectRevision({ edits: step, commands: [] })
    const changed = await changedCodeIn(step, this.#checks.setup.signal)
    const [before, after] = await this.#measureBoth(under, top, only, changed)
    const afterTests = testCheckOf(after.checks)
    const comparable = (check: CheckResult) =>
      check.kind === 'test' && afterTests?.partial
        ? narrowTo(check, afterTests, only?.testFiles ?? [])
        : check
    const seen: Observations = {
      before: before.checks.map(comparable),
      after: after.checks,
      flaky: this.#checks.flaky,
      // A suite that generates its test files rewrites them with or without the edits.
      overwritten: before.overwritten.length > 0 ? [] : after.overwritten,
      gaming,
      step,
      unparseable: await syntaxStage(step, this.#checks.setup.masker),
    }
    if (this.#baseline) {
      seen.setAside =
        this.#base.length === 0
          ? await this.setAside()
          : await setAsideStage(this.#checks, this.#baseline, afterTests)
      seen.behindSetAside = await behindSetAside(this.#checks, seen.setAside, after, step)
    }
    const input = stageInput(this.#checks, { ...before, checks: [...seen.before] }, after, step)
    if (input) await compareByCase(input, seen, this.#confirmed, options)
    else if (afterTests && couldNotRun(afterTests) && judge(seen).proof === 'failing') {
      // A service that went down since the baseline is not the change's doing.
      const [now] = await this.#checks.again(before, undefined)
      if (now && couldNotRun(now)) replaceOldTests(seen, now)
    }
    if (await isDisturbed(this.#checks, after, judge(seen).regressed)) {
      this.#checks.isDisturbed = true
      return this.#prove(under, top, options)
    }
    Object.assign(seen, await coverageStage(this.#checks, after, changed, judge(seen).proof !== 'failing'))
    const known = { checks: this.#checks, before, after, step, verdict: judge(seen), edits: input?.edits }
    Object.assign(seen, await shortcutsStage({ ...known, unconvincing: seen.cases?.unconvincing ?? [] }))
    const scope = options.quick ? 'provisional' : 'full'
    const verdict = judge(seen)
    this.#proved.set(verdict, { before, after, verdict })
    return { treeHash: after.treeHash, scope, verdict, checks: after.checks }
  }

  async #measureBoth(
    under: Edits,
    top: Edits,
    only: Selection,
    changed: ChangedFile[],
  ): Promise<[Measurement, Measurement]> {
    const isStacked = stepBetween(this.#base, under).length > 0
    const measure = async (edits: Edits, purpose: string) => {
      // One tree may be the top of several steps, so all that it changes is measured at once.
      const all = isStacked
        ? await changedCodeIn(stepBetween(this.#base, edits), this.#checks.setup.signal)
        : []
      const lines = requestFor(edits === top ? [...changed, ...all] : all)
      return only
        ? this.#checks.tests(edits, purpose, only, lines)
        : this.#checks.everything(edits, purpose, lines)
    }
    if (isStacked) {
      const before = await measure(under, 'with the earlier changes')
      return [before, await measure(top, 'with the change and the earlier ones')]
    }
    if (!this.#baseline && stepBetween(under, top).every(isProse)) {
      // When all passes with only prose changed, the old code has nothing to add.
      const after = await measure(top, 'with the change')
      if (after.checks.every(({ outcome }) => outcome === 'passed'))
        return [{ ...after, edits: under }, after]
    }
    const stored = this.#baseline ? null : await storedBaseline(this.#checks, this.#base)
    if (!stored) return [this.#baseline ?? (await this.#settle(null)), await measure(top, 'with the change')]
    const after = await measure(top, 'with the change')
    return [await this.#settle(stored, after), after]
  }

  async #selectionFor(step: Edits): Promise<Selection> {
    const { tests = [], loadErrors = [] } = testCheckOf((await this.baseline()).checks) ?? {}
    const edited = step.filter((edit) => edit.next !== null).map((edit) => edit.path)
    const failing = filesOf([...tests.filter(failed), ...loadErrors])
    return {
      testFiles: [...new Set([...failing, ...edited.filter(isTestFile)])],
      changedFiles: step.map((edit) => edit.path),
    }
  }
}
