// Tries mutants with the project's own runner, whichever it is.
import { type CheckResult, couldNotRun, type TestResult } from '../../core/check.ts'
import { withFault } from '../../languages/mutants/mutant.ts'
import { filesOf } from '../cached-check-runner.ts'
import type { FollowUpInput } from '../proved.ts'
import { failed, idsOf, passed } from '../stages/stage.ts'
import { type Covering, crashedLoading, type Outcome, saysNotCompiled } from './outcome.ts'
import type { PlacedMutant, Source } from './plan.ts'
import { keyOf, type Scope, ScopedRuns } from './scoped-runs.ts'

/** Single cases need a run of their own to show that they pass alone, so they must save about this much. */
const WORTH_SAVING_MS = 1000

export class CommandTrials {
  /** The new code's results, in the proof. */
  readonly #results: CheckResult
  readonly #runs: ScopedRuns
  readonly #passing: Set<string>
  readonly #hasBuild: boolean
  readonly #controls = new Map<string, CheckResult | null>()
  /** For each file that was asked about: whether tests read it without a build. */
  readonly #readDirectly = new Map<string, boolean>()
  /** Tests seen to pass in a part of the suite: among the others of their file, and as the first of them. */
  readonly #passApart = { withFile: new Set<string>(), alone: new Set<string>() }

  constructor(input: FollowUpInput, results: CheckResult) {
    this.#results = results
    this.#runs = new ScopedRuns(input, results)
    this.#passing = new Set(idsOf(results.tests.filter(passed))).difference(new Set(input.verdict.flaky))
    this.#hasBuild = input.after.checks.some(({ kind, outcome }) => kind === 'build' && outcome === 'passed')
  }

  #learn(run: CheckResult | null, { build }: Scope): void {
    const ran = build ? [] : (run?.tests.filter(({ status }) => status !== 'skipped') ?? [])
    for (const { id } of ran.filter(passed)) this.#passApart.withFile.add(id)
    for (const [first] of Map.groupBy(ran, ({ file }) => file).values())
      if (passed(first!)) this.#passApart.alone.add(first!.id)
  }

  /** The cheapest first. The last is what the proof ran, so its word is final. */
  #scopesFor({ files, tests }: Covering): Scope[] {
    const runs = this.#runs
    const whole = { files, cases: null, build: false, resident: false }
    const saves = tests && runs.estimateMs(runs.testsIn(whole)) - runs.estimateMs(tests) > WORTH_SAVING_MS
    const narrowing = [...(saves ? [{ ...whole, cases: tests }] : []), whole]
    const scopes = [
      ...(files.length > 0 ? narrowing.map((scope) => ({ ...scope, resident: true })) : []),
      ...narrowing,
      ...(this.#hasBuild ? narrowing.map((scope) => ({ ...scope, build: true })) : []),
    ]
    return scopes.some((scope) => this.#isAsProved(scope))
      ? scopes
      : [...scopes, { ...whole, files: [], build: this.#hasBuild }]
  }

  #isAsProved({ files, cases, build, resident }: Scope): boolean {
    const isAll = files.length === 0 || files.length >= filesOf(this.#results.tests).length
    return isAll && !cases && !resident && build === this.#hasBuild
  }

  #catchersIn({ tests }: CheckResult): TestResult[] {
    return tests.filter(
      (test) => failed(test) && this.#passing.has(test.id) && !saysNotCompiled(test.message),
    )
  }

  /** For a run in which nothing failed. null when some of the tests that should have run did not. */
  #unnoticed(run: CheckResult, scope: Scope): Outcome | null {
    // A step of the command, such as a type check, has rejected it.
    if (run.failedSteps?.some((step) => !this.#results.failedSteps?.includes(step))) return { is: 'void' }
    const ran = new Set(idsOf(run.tests.filter(passed)))
    const ranAll = this.#runs.testsIn(scope).every(({ id }) => ran.has(id) || !this.#passing.has(id))
    if (ranAll) return { is: 'survived' }
    if (scope.resident || scope.cases) return null
    const isFailingAnew = run.tests.filter(failed).length > this.#results.tests.filter(failed).length
    return ran.size > 0 && !isFailingAnew ? { is: 'survived' } : { is: 'void' }
  }

  /** null when the same happens with no fault, so that this scope can't tell. */
  async #judge(run: CheckResult, scope: Scope, source: Source): Promise<Outcome | null> {
    const catchers = this.#catchersIn(run)
    const known = new Set(this.#results.loadErrors.map(({ file }) => file))
    const loadErrors = run.loadErrors.filter(({ file }) => !known.has(file))
    const hung = run.outcome === 'timed_out'
    const notCompiled = [...run.tests, ...loadErrors].some(({ message }) => saysNotCompiled(message))
    // A resident runner that has passed no test yet may itself be what can't compile the code.
    const compiles = !scope.resident || this.#passApart.withFile.size > 0
    if (catchers.length === 0 && notCompiled && compiles) return { is: 'void' }
    if (catchers.length + loadErrors.length === 0 && !hung && !couldNotRun(run))
      return this.#unnoticed(run, scope)

    const byCrash = hung || crashedLoading({ loadErrors })
    const verdictBy = ([first]: TestResult[]): Outcome =>
      first || byCrash ? { is: 'caught', test: first?.id ?? null } : { is: 'void' }
    if (this.#isAsProved(scope) || this.#runs.isSound(scope)) return verdictBy(catchers)
    const sure = catchers.filter(({ id }) => this.#passApart[scope.cases ? 'alone' : 'withFile'].has(id))
    if (sure.length > 0) return verdictBy(sure)
    const control = this.#controls.get(keyOf(scope)) ?? (await this.#runs.control(source, scope))
    this.#controls.set(keyOf(scope), control)
    this.#learn(control, scope)
    const steady = new Set(idsOf(control?.tests.filter(passed) ?? []))
    const confirmed = catchers.filter(({ id }) => steady.has(id))
    const loads = steady.size > 0 && control?.loadErrors.every(({ file }) => known.has(file))
    return confirmed.length > 0 || (catchers.length === 0 && loads) ? verdictBy(confirmed) : null
  }

  /** Tests that load what the build made pass on any source, even on one that does not parse. */
  async #isReadDirectly(source: Source, scope: Scope): Promise<boolean> {
    const notices = async (some: Scope) => {
      const run = await this.#runs.run(source, `)${source.text}`, some)
      return (
        !run || this.#catchersIn(run).length > 0 || run.loadErrors.length > this.#results.loadErrors.length
      )
    }
    if (!this.#readDirectly.has(source.path)) {
      const oneFile = scope.files.length > 1 && { ...scope, files: scope.files.slice(0, 1), cases: null }
      this.#readDirectly.set(source.path, (oneFile && (await notices(oneFile))) || (await notices(scope)))
    }
    return this.#readDirectly.get(source.path)!
  }

  async try(mutant: PlacedMutant, covering: Covering): Promise<Outcome> {
    const { source } = mutant
    for (const scope of this.#scopesFor(covering)) {
      // A resident runner also leaves out the command's other steps, and one of those may be a build.
      const skipsBuild = scope.resident || (this.#hasBuild && !scope.build)
      if (scope.resident && !this.#runs.hasResident) continue
      if (this.#readDirectly.get(source.path) === false && skipsBuild) continue
      const run = await this.#runs.runOrHang(source, withFault(source.text, mutant), scope)
      if (!run && !scope.resident) return { is: 'void' }
      this.#learn(run, scope)
      const outcome = run && (await this.#judge(run, scope, source))
      if (!outcome && scope.resident && (!run || !scope.cases)) await this.#runs.dropResident()
      if (!outcome && skipsBuild && !scope.resident && !scope.cases)
        this.#readDirectly.set(source.path, false)
      if (skipsBuild && outcome?.is === 'caught') this.#readDirectly.set(source.path, true)
      if (skipsBuild && outcome?.is === 'survived' && !(await this.#isReadDirectly(source, scope))) continue
      if (outcome) return outcome
    }
    return { is: 'void' }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#runs.dropResident()
  }
}
