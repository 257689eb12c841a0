// Runs some of the tests on the new code with one file replaced, and learns how long that takes.
import { randomUUID } from 'node:crypto'
import type { CheckResult, TestResult } from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import { languageOf } from '../../languages/tokens.ts'
import { alignedTo } from '../cases/identity.ts'
import type { FollowUpInput } from '../proved.ts'
import { failed, idsOf } from '../stages/stage.ts'
import { ResidentRunner } from '../warm/resident-runner.ts'
import { editOf, type Source } from './plan.ts'

/** What a runner is taken to need for starting, until a run has shown it. */
const LONGEST_START_MS = 4000

const hangLimit = (usualMs: number) => 2 * usualMs + 2000

export interface Scope {
  /** Empty for all of them. */
  files: string[]
  cases: TestResult[] | null
  build: boolean
  /** In a runner that stays loaded. */
  resident: boolean
}

export const keyOf = ({ files, cases, ...rest }: Scope): string =>
  JSON.stringify([files.toSorted(), cases && idsOf(cases), rest])

export class ScopedRuns {
  readonly #input: FollowUpInput
  /** The new code's results, in the proof. */
  readonly #results: CheckResult
  readonly #times = new Map<string, number>()
  #resident: ResidentRunner | null
  #lastPath: string | null = null

  constructor(input: FollowUpInput, results: CheckResult) {
    const { runner, workspace } = input.checks.setup
    this.#input = input
    this.#results = results
    this.#resident = ResidentRunner.for({ checks: runner, signal: input.signal }, workspace, results)
  }

  get hasResident(): boolean {
    return this.#resident !== null
  }

  async dropResident(): Promise<void> {
    await this.#resident?.close()
    this.#resident = null
  }

  testsIn({ files, cases }: Pick<Scope, 'files' | 'cases'>): TestResult[] {
    return cases ?? this.#results.tests.filter(({ file }) => files.length === 0 || files.includes(file ?? ''))
  }

  estimateMs(tests: readonly TestResult[]): number {
    return (this.#results.durationMs * tests.length) / Math.max(1, this.#results.tests.length)
  }

  async #tests(path: string, scope: Scope, timeLimitMs: number): Promise<CheckResult | null> {
    const { checks, signal, verdict } = this.#input
    const { runner, workspace } = checks.setup
    const { files, cases } = scope
    // A test that fails anyway would end the run before the others had their say.
    const bail =
      !this.testsIn({ files, cases: null }).some(failed) &&
      this.#results.loadErrors.length + verdict.flaky.length === 0
    if (scope.resident) {
      const changed = [...new Set([this.#lastPath ?? path, path])]
      this.#lastPath = path
      return this.#resident?.run({ changed, files, cases, bail, timeLimitMs }) ?? null
    }
    if (scope.build && (await runner.run('build', workspace, { signal })).outcome !== 'passed') return null
    const only = {
      testFiles: cases ? [] : files,
      changedFiles: [],
      cases: cases ?? [],
      bail: bail && !this.#results.tests.some(failed),
    }
    return runner.run('test', workspace, { signal, timeLimitMs, ...(files.length > 0 && { only }) })
  }

  /** null when the build fails, or the resident runner dies. */
  async run(source: Source, text: string, scope: Scope, timeLimitMs?: number): Promise<CheckResult | null> {
    const { checks, after, signal } = this.#input
    await checks.load(withStep(after.edits, [editOf(source, text)]))
    const run = await this.#tests(source.path, scope, timeLimitMs ?? 10 * hangLimit(this.#results.durationMs))
    signal.throwIfAborted()
    if (run?.outcome === 'passed') this.#times.set(keyOf(scope), run.durationMs)
    return run && alignedTo(this.#results, run)
  }

  /** The same run with no fault. The comment makes a compiler do the work that a mutant costs it. */
  control(source: Source, scope: Scope): Promise<CheckResult | null> {
    const comment = `${languageOf(source.path) === 'python' ? '#' : '//'} ${randomUUID()}`
    return this.run(source, `${source.text}\n${comment}\n`, scope)
  }

  /** A run that outlasts its limit has hung only if the same run with no fault is much quicker. */
  async runOrHang(source: Source, text: string, scope: Scope): Promise<CheckResult | null> {
    const known = this.#times.get(keyOf(scope))
    const others =
      this.#times.size > 0 ? this.#times.values() : [Math.min(this.#results.durationMs, LONGEST_START_MS)]
    const limit = hangLimit(known ?? Math.max(this.estimateMs(this.testsIn(scope)), ...others))
    const run = await this.run(source, text, scope, limit)
    // Asking a resident runner again would cost it a new start.
    if (run?.outcome !== 'timed_out' || (scope.resident && known !== undefined)) return run
    const usual = (await this.control(source, scope))?.durationMs ?? limit
    return 2 * usual < run.durationMs ? run : this.run(source, text, scope, hangLimit(usual))
  }

  /** Whether a run of this scope has passed. */
  isSound(scope: Scope): boolean {
    return this.#times.has(keyOf(scope))
  }
}
