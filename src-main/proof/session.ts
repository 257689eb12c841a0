import { inspectRevision } from '../analysis/inspect.ts'
import { type CheckResult, couldNotRun, testCheckOf } from '../core/check.ts'
import { stepBetween, withStep } from '../core/edits/edit-stack.ts'
import type { Evidence, Verdict } from '../core/evidence.ts'
import type { CheckOptions, CheckRunner, Workspace } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import { isTestFile, touchedTests } from '../runners/test-files.ts'
import { failuresOf, filesOf, type Measurement, type CachedCheckRunner } from './cached-check-runner.ts'
import type { CheckTimes } from './check-times.ts'
import { judge, narrowTo, type Observations } from './verdict.ts'

type Edits = readonly FileEdit[]
type Selection = CheckOptions['only']

/** Evidence that is not yet tied to a revision. */
export type ProofResult = Omit<Evidence, 'digest'>

export interface ProveOptions {
  /** Runs only the failing and related tests. */
  quick?: boolean
  /** The result will not be evidence, so the tests that it fixes are not repeated. */
  draft?: boolean
  /** Tests that passed in another run with the same step, which stands for their repeat. */
  alsoFixed?: readonly string[]
}

const isNewTest = (edit: FileEdit) =>
  edit.base === null && isTestFile(edit.path) && touchedTests(edit) === null

/** Measures what edits do to the checks, with the extra runs that keep a proof from being a fluke or a trick. */
export class ProofSession {
  readonly workspace: Workspace
  readonly runner: CheckRunner
  readonly times: CheckTimes
  /** Another workspace, released with this one. */
  readonly another: () => Promise<Workspace>
  readonly baseline: Measurement
  readonly #checks: CachedCheckRunner
  /** Tests already seen to pass more than once with a fix. */
  readonly #confirmed = new Set<string>()

  constructor(checks: CachedCheckRunner, baseline: Measurement, another: () => Promise<Workspace>) {
    this.workspace = checks.setup.workspace
    this.runner = checks.setup.runner
    this.times = checks.setup.times
    this.another = another
    this.#checks = checks
    this.baseline = baseline
  }

  /** What going from the stack `under` to the stack `top` does. */
  async prove(
    under: Edits,
    top: Edits,
    { quick = false, draft = false, alsoFixed = [] }: ProveOptions = {},
  ): Promise<ProofResult> {
    const step = stepBetween(under, top)
    const only = quick ? this.#selectionFor(step) : undefined
    const onBaseline = stepBetween(this.baseline.edits, under).length === 0
    const before = onBaseline ? this.baseline : await this.#measure(under, 'with the earlier changes', only)
    const purpose = onBaseline ? 'with the change' : 'with the change and the earlier ones'
    const after = await this.#measure(top, purpose, only)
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
      rewritten: before.rewritten.length > 0 ? [] : after.rewritten,
      gaming: (await inspectRevision({ edits: step, commands: [] })).gaming,
    }
    Object.assign(seen, await this.#controlRuns(under, step, judge(seen), only))
    const baselineNow = await this.#repeatDecisiveTests(before, after, judge(seen), draft ? null : alsoFixed)
    // A service that went down since the baseline is not the change's doing.
    if (baselineNow && couldNotRun(baselineNow))
      seen.before = [baselineNow, ...seen.before.filter((check) => check.kind !== 'test')]
    return {
      treeHash: after.treeHash,
      scope: quick ? 'provisional' : 'full',
      verdict: judge(seen),
      checks: after.checks,
    }
  }

  #measure(edits: Edits, purpose: string, only: Selection): Promise<Measurement> {
    return only ? this.#checks.tests(edits, purpose, only) : this.#checks.everything(edits, purpose)
  }

  #selectionFor(step: Edits): Selection {
    const tests = testCheckOf(this.baseline.checks)
    const edited = step.filter((edit) => edit.next !== null).map((edit) => edit.path)
    const testFiles = [...new Set([...filesOf(tests ? failuresOf(tests) : []), ...edited.filter(isTestFile)])]
    return { testFiles, changedFiles: step.map((edit) => edit.path) }
  }

  /** Takes the step's tests and its code apart, so that only the code can earn a proof. */
  async #controlRuns(under: Edits, step: Edits, first: Verdict, only: Selection) {
    if (first.proof === 'failing' || first.proof === 'untested') return {}
    const withOnly = async (part: Edits, purpose: string) =>
      testCheckOf((await this.#checks.tests(withStep(under, part), purpose, only)).checks)
    const newTests = step.filter(isNewTest)
    const leavingOldTests = step.filter((edit) => touchedTests(edit) === null)
    return {
      oldCodeNewTests:
        newTests.length > 0 ? await withOnly(newTests, 'new tests on the old code') : undefined,
      newCodeOldTests:
        leavingOldTests.length < step.length
          ? await withOnly(leavingOldTests, 'new code under the old tests')
          : undefined,
    }
  }

  /** Repeats the tests that the verdict rests on. Returns the fresh result without the edits, if it took one. */
  async #repeatDecisiveTests(
    before: Measurement,
    after: Measurement,
    verdict: Verdict,
    alsoFixed: readonly string[] | null,
  ) {
    const tests = testCheckOf(after.checks)
    if (!tests || tests.outcome === 'timed_out') return undefined
    const filesHolding = (ids: string[]) => filesOf(tests.tests.filter((test) => ids.includes(test.id)))
    if (verdict.proof === 'failing' && couldNotRun(tests)) return this.#checks.repeat(before, [])
    if (verdict.regressed.length > 0) {
      await this.#checks.repeat(after, filesHolding(verdict.regressed), { atMost: 2, withinMs: 500 })
      return this.#checks.repeat(before, filesHolding(verdict.regressed), { atMost: 2, withinMs: 500 })
    }
    const seenOnce = (id: string) => alsoFixed !== null && !alsoFixed.includes(id) && !this.#confirmed.has(id)
    if (verdict.proof === 'proven' && verdict.fixed.some(seenOnce)) {
      await this.#checks.repeat(after, filesHolding(verdict.fixed), { atMost: 3, withinMs: 300 })
      for (const id of verdict.fixed) this.#confirmed.add(id)
    }
    return undefined
  }
}
