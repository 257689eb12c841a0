// Tries mutants with the project's own test command. It serves every runner.
import { randomUUID } from 'node:crypto'
import { type CheckResult, couldNotRun, type TestResult } from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import { withFault } from '../../languages/mutants/mutant.ts'
import { languageOf } from '../../languages/tokens.ts'
import { alignedTo } from '../cases/identity.ts'
import type { FollowUpInput } from '../proved.ts'
import { failed, idsOf, passed } from '../stages/stage.ts'
import { type Covering, crashedLoading, type Outcome, saysNotCompiled } from './outcome.ts'
import { editOf, type PlacedMutant, type Source } from './plan.ts'

/** Single cases need a run of their own to show that they pass alone, so they must save about this much. */
const WORTH_SAVING_MS = 1000
/** What a runner is taken to need for starting, until a run has shown it. */
const LONGEST_START_MS = 4000

const hangLimit = (usualMs: number) => 2 * usualMs + 2000

interface Scope {
  files: string[]
  cases: TestResult[] | null
  build: boolean
}

const keyOf = ({ files, cases, build }: Scope) => JSON.stringify([files, cases && idsOf(cases), build])

export class CommandTrials {
  readonly #input: FollowUpInput
  /** The new code's results, in the proof. */
  readonly #results: CheckResult
  readonly #passing: Set<string>
  readonly #hasBuild: boolean
  readonly #controls = new Map<string, CheckResult | null>()
  readonly #times = new Map<string, number>()
  /** For each file that was asked about: whether tests read it without a build. */
  readonly #readDirectly = new Map<string, boolean>()
  /** Tests that have passed as the first of their file, and so need no other. */
  readonly #independent = new Set<string>()

  constructor(input: FollowUpInput, results: CheckResult) {
    this.#input = input
    this.#results = results
    this.#passing = new Set(idsOf(results.tests.filter(passed))).difference(new Set(input.verdict.flaky))
    this.#hasBuild = input.after.checks.some(({ kind, outcome }) => kind === 'build' && outcome === 'passed')
  }

  /** null when the build fails. */
  async #run(source: Source, text: string, scope: Scope, timeLimitMs?: number): Promise<CheckResult | null> {
    const { checks, after, signal } = this.#input
    const { runner, workspace } = checks.setup
    await checks.load(withStep(after.edits, [editOf(source, text)]))
    const built = scope.build ? await runner.run('build', workspace, { signal }) : null
    signal.throwIfAborted()
    if (built && built.outcome !== 'passed') return null
    // A test that fails anyway would end the run before the others had their say.
    const bail = this.#results.outcome === 'passed' && this.#input.verdict.flaky.length === 0
    const only = {
      testFiles: scope.cases ? [] : scope.files,
      changedFiles: [],
      cases: scope.cases ?? [],
      bail,
    }
    const run = await runner.run('test', workspace, {
      signal,
      ...(timeLimitMs && { timeLimitMs }),
      ...(scope.files.length > 0 && { only }),
    })
    signal.throwIfAborted()
    return alignedTo(this.#results, run)
  }

  /** The same run with no fault. The comment makes a compiler do the work that a mutant costs it. */
  async #control(source: Source, scope: Scope): Promise<CheckResult | null> {
    const comment = `${languageOf(source.path) === 'python' ? '#' : '//'} ${randomUUID()}`
    const lineEnd = source.text.includes('\r\n') ? '\r\n' : '\n'
    const run = await this.#run(source, `${source.text}${lineEnd}${comment}${lineEnd}`, scope)
    this.#controls.set(keyOf(scope), run)
    if (run) this.#learn(run, scope)
    return run
  }

  #learn({ tests, durationMs, outcome }: CheckResult, scope: Scope): void {
    if (outcome === 'passed') this.#times.set(keyOf(scope), durationMs)
    const ran = tests.filter(({ status }) => status !== 'skipped')
    if (scope.build || ran.length === 0) return
    for (const [first] of Map.groupBy(ran, ({ file }) => file).values())
      if (passed(first!)) this.#independent.add(first!.id)
  }

  #estimateMs(tests: readonly TestResult[]): number {
    return (this.#results.durationMs * tests.length) / Math.max(1, this.#results.tests.length)
  }

  #testsIn({ files, cases }: Omit<Scope, 'build'>): TestResult[] {
    return cases ?? this.#results.tests.filter(({ file }) => files.length === 0 || files.includes(file ?? ''))
  }

  /** The cheapest first. The last is what the proof ran, so its word is final. */
  #scopesFor({ files, tests }: Covering, { path }: Source): Scope[] {
    const build = this.#readDirectly.get(path) === false
    const whole = { files, cases: null, build }
    const saves = tests && this.#estimateMs(this.#testsIn(whole)) - this.#estimateMs(tests) > WORTH_SAVING_MS
    return [
      ...(saves ? [{ files, cases: tests, build }] : []),
      whole,
      ...(this.#hasBuild && !build ? [{ ...whole, build: true }] : []),
    ]
  }

  /** A run that outlasts its limit has hung only if the same run with no fault is much quicker. */
  async #runOrHang({ source, ...mutant }: PlacedMutant, scope: Scope): Promise<CheckResult | null> {
    const guess = Math.max(
      this.#estimateMs(this.#testsIn(scope)),
      ...(this.#times.size > 0
        ? this.#times.values()
        : [Math.min(this.#results.durationMs, LONGEST_START_MS)]),
    )
    const limit = hangLimit(this.#times.get(keyOf(scope)) ?? guess)
    const text = withFault(source.text, mutant)
    const run = await this.#run(source, text, scope, limit)
    if (run?.outcome !== 'timed_out' || this.#catchersIn(run).length > 0) return run
    const usual = (await this.#control(source, scope))?.durationMs ?? limit
    return 2 * usual < limit ? run : this.#run(source, text, scope, hangLimit(usual))
  }

  #catchersIn({ tests }: CheckResult): TestResult[] {
    return tests.filter(
      (test) => failed(test) && this.#passing.has(test.id) && !saysNotCompiled(test.message),
    )
  }

  /** null when the same happens with no fault, so that this scope can't tell. */
  async #judge(run: CheckResult, scope: Scope, source: Source): Promise<Outcome | null> {
    const catchers = this.#catchersIn(run)
    const known = new Set(this.#results.loadErrors.map(({ file }) => file))
    const loadErrors = run.loadErrors.filter(({ file }) => !known.has(file))
    const stepFailed = run.failedSteps?.some((step) => !this.#results.failedSteps?.includes(step))
    const notCompiled = [...run.tests, ...loadErrors].some(({ message }) => saysNotCompiled(message))
    if (catchers.length === 0 && notCompiled) return { is: 'void' }
    const hung = run.outcome === 'timed_out'
    if (catchers.length === 0 && !hung && loadErrors.length === 0 && !couldNotRun(run)) {
      const ranOne = run.tests.some(({ id, status }) => status === 'passed' && this.#passing.has(id))
      return ranOne && !stepFailed ? { is: 'survived' } : { is: 'void' }
    }

    const isAsProved = !scope.cases && scope.build === this.#hasBuild
    const sure = catchers.find(({ id }) => isAsProved || this.#independent.has(id))
    if (sure) return { is: 'caught', test: sure.id }
    const unexplained: Outcome =
      hung || crashedLoading({ loadErrors }) ? { is: 'caught', test: null } : { is: 'void' }
    if (isAsProved || this.#times.has(keyOf(scope)))
      return catchers[0] ? { is: 'caught', test: catchers[0].id } : unexplained
    const control = this.#controls.get(keyOf(scope)) ?? (await this.#control(source, scope))
    const steady = new Set(idsOf(control?.tests.filter(passed) ?? []))
    const catcher = catchers.find(({ id }) => steady.has(id))
    if (catcher) return { is: 'caught', test: catcher.id }
    const loads = steady.size > 0 && control?.loadErrors.every(({ file }) => known.has(file))
    return catchers.length === 0 && loads ? unexplained : null
  }

  /** Tests that load what the build made pass on any source, even on one that does not parse. */
  async #isReadDirectly(source: Source, scope: Scope): Promise<boolean> {
    if (!this.#readDirectly.has(source.path)) {
      const run = await this.#run(source, `)${source.text}`, scope)
      const isNoticed =
        run && (this.#catchersIn(run).length > 0 || run.loadErrors.length > this.#results.loadErrors.length)
      this.#readDirectly.set(source.path, Boolean(isNoticed))
    }
    return this.#readDirectly.get(source.path)!
  }

  async try(mutant: PlacedMutant, covering: Covering): Promise<Outcome> {
    const { source } = mutant
    for (const scope of this.#scopesFor(covering, source)) {
      const skipsBuild = this.#hasBuild && !scope.build
      if (skipsBuild && this.#readDirectly.get(source.path) === false) continue
      const run = await this.#runOrHang(mutant, scope)
      if (!run) return { is: 'void' }
      this.#learn(run, scope)
      const outcome = await this.#judge(run, scope, source)
      if (skipsBuild && !outcome && !scope.cases) this.#readDirectly.set(source.path, false)
      if (skipsBuild && outcome?.is === 'caught') this.#readDirectly.set(source.path, true)
      if (skipsBuild && outcome?.is === 'survived' && !(await this.#isReadDirectly(source, scope))) continue
      if (outcome) return outcome
    }
    return { is: 'void' }
  }
}
