// Tries mutants in repair's warm harness, where a run costs milliseconds.
import { bytesOf } from '../../core/bytes.ts'
import type { CheckResult, TestResult } from '../../core/check.ts'
import { type Fault, withFault } from '../../languages/mutants/mutant.ts'
import type { FollowUpInput } from '../proved.ts'
import { passed } from '../stages/stage.ts'
import { HarnessProcess, type ProbedStep, type StepResult } from '../warm/harness-process.ts'
import { FIRST_RUN, limitsFor } from '../warm/limits.ts'
import { describeSuite } from '../warm/suite.ts'
import { type Covering, type Outcome, saysNotCompiled } from './outcome.ts'
import type { PlacedMutant, Source } from './plan.ts'
import { type ProbedSource, sightingOf, withProbes } from './probed-sources.ts'

const isSameTest = (real: TestResult, step: ProbedStep) =>
  (real.file ?? step.file) === step.file &&
  (real.name === step.name || (!step.isGroup && real.name.startsWith(`${step.name} > `)))

const canary: Fault = { kind: 'statement', start: 0, end: 0, replacement: ')' }

export class WarmTrials {
  readonly #input: FollowUpInput
  readonly #results: CheckResult
  readonly #harness: HarnessProcess
  readonly #sources: ProbedSource[]
  readonly #files: string[]
  /** Each test file's run with no fault. null when the harness did not get through it. */
  readonly #controls = new Map<string, ProbedStep[] | null>()
  /** The real tests that pass here too, with the step that stands for each. */
  readonly #steps = new Map<string, ProbedStep>()
  readonly #passesAlone = new Map<string, boolean>()
  readonly #isLoaded = new Map<string, boolean>()
  #onDisk: Fault | null = null

  private constructor(
    input: FollowUpInput,
    results: CheckResult,
    harness: HarnessProcess,
    sources: ProbedSource[],
    files: string[],
  ) {
    this.#input = input
    this.#results = results
    this.#harness = harness
    this.#sources = sources
    this.#files = files
  }

  /** null for a runner that the harness does not stand in for. */
  static async open(
    input: FollowUpInput,
    results: CheckResult,
    sources: Source[],
    coverings: Covering[],
  ): Promise<WarmTrials | null> {
    const { runner, workspace } = input.checks.setup
    const host = { checks: runner, workspace, signal: input.signal }
    const whole = sources.length > 0 ? await describeSuite(host, results) : null
    if (!whole) return null
    // The harness starts by loading every file that it is told of.
    const isNeeded = (file: string) =>
      coverings.some(({ files }) => files.length === 0 || files.includes(file))
    const suite = { ...whole, files: whole.files.filter(isNeeded) }
    const prepared = await withProbes(sources)
    return new WarmTrials(input, results, new HarnessProcess(host, workspace, suite), prepared, suite.files)
  }

  #realTestsIn(files: readonly string[]): TestResult[] {
    const flaky = new Set(this.#input.verdict.flaky)
    return this.#results.tests.filter(
      (test) => passed(test) && !flaky.has(test.id) && (test.file === null || files.includes(test.file)),
    )
  }

  /** The harness has the text in memory. This is for the tests that start a process. */
  async #put({ path, text }: Source, fault: Fault | null): Promise<void> {
    if (fault === this.#onDisk) return
    this.#onDisk = fault
    await this.#input.checks.setup.workspace.write(path, bytesOf(fault ? withFault(text, fault) : text))
  }

  async #control(file: string, source: Source): Promise<void> {
    if (this.#controls.has(file)) return
    await this.#put(source, null)
    const probed = this.#sources.map(({ path, probed: text }): [string, string] => [path, text])
    const request = { ...FIRST_RUN, files: [file], tests: null, bail: false, probed }
    const limitMs = 2 * this.#results.durationMs + FIRST_RUN.stepLimitMs
    const steps = (await this.#harness.run(this.#sources, request, limitMs)) as ProbedStep[] | null
    this.#controls.set(file, steps)
    const byName = Map.groupBy(steps ?? [], ({ name }) => name)
    for (const test of this.#realTestsIn([file])) {
      const step = byName.get(test.name)?.shift() ?? steps?.find((each) => isSameTest(test, each))
      if (step?.passed) this.#steps.set(test.id, step)
    }
  }

  /** The first step that fails; null if none does. A hang fails with no id. */
  async #firstFailure(steps: ProbedStep[], source: Source, fault: Fault | null): Promise<StepResult | null> {
    const files = [...new Set(steps.map(({ file }) => file))]
    const loads = files.flatMap((file) => this.#controls.get(file)?.[0] ?? [])
    const { limitMs, ...limits } = limitsFor([...steps, ...loads], files.length)
    const edit = fault && {
      path: source.path,
      start: fault.start,
      end: fault.end,
      text: fault.written ?? fault.replacement,
    }
    const request = { ...limits, files, tests: steps.map(({ id }) => id), bail: true, ...(edit && { edit }) }
    await this.#put(source, fault)
    const results = await this.#harness.run(this.#sources, request, limitMs)
    return results
      ? (results.findLast((result) => !result.passed) ?? null)
      : { id: '', passed: false, message: '' }
  }

  async #remembered(
    known: Map<string, boolean>,
    key: string,
    find: () => Promise<boolean>,
  ): Promise<boolean> {
    if (!known.has(key)) known.set(key, await find())
    return known.get(key)!
  }

  /** null when these steps fail without the mutant too. */
  async #tryOn(steps: ProbedStep[], mutant: PlacedMutant): Promise<Outcome | null> {
    const failure = await this.#firstFailure(steps, mutant.source, mutant)
    if (!failure) return { is: 'survived' }
    const at = steps.findLastIndex(({ id }) => `${failure.id} › `.startsWith(`${id} › `))
    const needed = at < 0 ? steps : steps.slice(0, at + 1)
    const passesWithout = async () => !(await this.#firstFailure(needed, mutant.source, null))
    if (!(await this.#remembered(this.#passesAlone, String(needed.map(({ id }) => id)), passesWithout)))
      return null
    if (saysNotCompiled(failure.message)) return { is: 'void' }
    return { is: 'caught', test: [...this.#steps].find(([, step]) => step === steps[at])?.[0] ?? null }
  }

  #mayReach(steps: ProbedStep[], file: string, sighting: number | undefined): ProbedStep[] {
    if (sighting === undefined) return steps
    const entering = steps.filter(({ seen }) => seen.includes(sighting))
    const whileLoading = this.#controls.get(file)?.[0]?.seen.length
    // A test that no probe saw may have run the code in another process.
    return entering.length > 0 ? entering : steps.filter(({ seen }) => seen.length === whileLoading)
  }

  async #try(
    mutant: PlacedMutant,
    covering: Covering,
    sighting: number | undefined,
  ): Promise<Outcome | null> {
    const { source } = mutant
    const wanted = covering.files.length > 0 ? covering.files : this.#files
    const files = wanted.filter((file) => this.#files.includes(file))
    const ran: ProbedStep[] = []
    for (const file of files) {
      await this.#control(file, source)
      const tests = covering.tests ?? this.#realTestsIn([file])
      const all = [...new Set(tests.flatMap(({ id }) => this.#steps.get(id) ?? []))].filter(
        (step) => step.file === file,
      )
      const some = this.#mayReach(all, file, sighting)
      if (some.length === 0) continue
      const outcome =
        (some.length < all.length && (await this.#tryOn(some, mutant))) || (await this.#tryOn(all, mutant))
      if (outcome?.is === 'caught') this.#isLoaded.set(source.path, true)
      if (outcome?.is !== 'survived') return outcome
      ran.push(...all)
    }
    const ranAll = (covering.tests ?? this.#realTestsIn(wanted)).every(({ id }) => this.#steps.has(id))
    if (!ranAll || ran.length === 0) return null
    // Tests that load what a build made pass on any source, even on one that does not parse.
    const noticesCanary = async () => (await this.#firstFailure(ran, source, canary)) !== null
    return (await this.#remembered(this.#isLoaded, source.path, noticesCanary)) ? { is: 'survived' } : null
  }

  /** null when the harness can't be believed, and the real runner must say. */
  async try(mutant: PlacedMutant, covering: Covering): Promise<Outcome | null> {
    const { source } = mutant
    const probed = this.#sources.find(({ path }) => path === source.path)
    if (!probed || this.#isLoaded.get(source.path) === false) return null
    const outcome = await this.#try(mutant, covering, sightingOf(probed, mutant))
    await this.#put(source, null)
    return outcome
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#harness.close()
  }
}
