// Tries mutants in repair's warm harness, where a run costs milliseconds.
import { bytesOf } from '../../core/bytes.ts'
import type { CheckResult, TestResult } from '../../core/check.ts'
import { mutantJobs } from '../../languages/mutants/jobs.ts'
import { type Fault, withFault } from '../../languages/mutants/mutant.ts'
import type { FollowUpInput } from '../proved.ts'
import { passed } from '../stages/stage.ts'
import {
  HarnessProcess,
  type HarnessSource,
  type ProbedStep,
  type StepResult,
} from '../warm/harness-process.ts'
import { FIRST_RUN, limitsFor } from '../warm/limits.ts'
import { describeSuite } from '../warm/suite.ts'
import { type Covering, type Outcome, saysNotCompiled } from './outcome.ts'
import type { PlacedMutant, Source } from './plan.ts'

const isSameTest = (real: TestResult, step: ProbedStep) =>
  (real.file ?? step.file) === step.file &&
  (real.name === step.name || (!step.isGroup && real.name.startsWith(`${step.name} > `)))

const canary: Fault = { kind: 'statement', start: 0, end: 0, replacement: ')' }

export class WarmTrials {
  readonly #input: FollowUpInput
  readonly #results: CheckResult
  readonly #harness: HarnessProcess
  readonly #sources: HarnessSource[]
  readonly #files: string[]
  /** Each test file's run with no fault. null when the harness did not get through it. */
  readonly #controls = new Map<string, ProbedStep[] | null>()
  /** The real tests that pass here too, with the step that stands for each. */
  readonly #steps = new Map<string, ProbedStep>()
  readonly #passesAlone = new Map<string, boolean>()
  readonly #isLoaded = new Map<string, boolean>()
  /** A file whose tests caught a mutant of a source is the likeliest to catch its next. */
  readonly #lastCatcher = new Map<string, string>()

  private constructor(
    input: FollowUpInput,
    results: CheckResult,
    harness: HarnessProcess,
    sources: HarnessSource[],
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
  ): Promise<WarmTrials | null> {
    const { runner, workspace } = input.checks.setup
    const host = { checks: runner, workspace, signal: input.signal }
    const suite = sources.length > 0 ? await describeSuite(host, results) : null
    if (!suite) return null
    const prepared: HarnessSource[] = []
    for (const { path, text } of sources)
      prepared.push({ path, text, fuelPoints: await mutantJobs.run('fuelPointsIn', [path, text]) })
    return new WarmTrials(input, results, new HarnessProcess(host, workspace, suite), prepared, suite.files)
  }

  #realTestsIn(files: readonly string[]): TestResult[] {
    const flaky = new Set(this.#input.verdict.flaky)
    return this.#results.tests.filter(
      (test) => passed(test) && !flaky.has(test.id) && (test.file === null || files.includes(test.file)),
    )
  }

  async #control(file: string): Promise<void> {
    if (this.#controls.has(file)) return
    const request = { ...FIRST_RUN, files: [file], tests: null, bail: false, probed: [] }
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
    const { workspace } = this.#input.checks.setup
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
    // On disk too, for the tests that start a process.
    if (fault) await workspace.write(source.path, bytesOf(withFault(source.text, fault)))
    try {
      const results = await this.#harness.run(this.#sources, request, limitMs)
      return results
        ? (results.findLast((result) => !result.passed) ?? null)
        : { id: '', passed: false, message: '' }
    } finally {
      if (fault) await workspace.write(source.path, bytesOf(source.text))
    }
  }

  async #remembered(
    known: Map<string, boolean>,
    key: string,
    find: () => Promise<boolean>,
  ): Promise<boolean> {
    if (!known.has(key)) known.set(key, await find())
    return known.get(key)!
  }

  /** null when the harness can't be believed, and the real runner must say. */
  async try(mutant: PlacedMutant, covering: Covering): Promise<Outcome | null> {
    const { source } = mutant
    if (!this.#sources.some(({ path }) => path === source.path) || this.#isLoaded.get(source.path) === false)
      return null
    const wanted = covering.files.length > 0 ? covering.files : this.#files
    const first = this.#lastCatcher.get(source.path)
    const files = wanted
      .filter((file) => this.#files.includes(file))
      .sort((a, b) => Number(b === first) - Number(a === first))
    const ran: ProbedStep[] = []
    for (const file of files) {
      await this.#control(file)
      const tests = (covering.tests ?? this.#realTestsIn([file])).filter(
        ({ id }) => this.#steps.get(id)?.file === file,
      )
      const steps = [...new Set(tests.map(({ id }) => this.#steps.get(id)!))]
      ran.push(...steps)
      const failure = steps.length > 0 ? await this.#firstFailure(steps, source, mutant) : null
      if (!failure) continue
      const passesWithout = async () => !(await this.#firstFailure(steps, source, null))
      if (!(await this.#remembered(this.#passesAlone, String(steps.map(({ id }) => id)), passesWithout)))
        return null
      if (saysNotCompiled(failure.message)) return { is: 'void' }
      this.#isLoaded.set(source.path, true)
      this.#lastCatcher.set(source.path, file)
      const catcher = tests.findLast(({ id }) =>
        `${failure.id} › `.startsWith(`${this.#steps.get(id)!.id} › `),
      )
      return { is: 'caught', test: catcher?.id ?? null }
    }
    const ranAll = (covering.tests ?? this.#realTestsIn(wanted)).every(({ id }) => this.#steps.has(id))
    if (!ranAll || ran.length === 0) return null
    // Tests that load what a build made pass on any source, even on one that does not parse.
    const noticesCanary = async () => (await this.#firstFailure(ran, source, canary)) !== null
    return (await this.#remembered(this.#isLoaded, source.path, noticesCanary)) ? { is: 'survived' } : null
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#harness.close()
  }
}
