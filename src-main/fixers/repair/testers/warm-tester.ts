import type { EditSession } from '../../../core/ports.ts'
import { HarnessProcess, type ProbedStep, type StepResult } from '../../../proof/warm/harness-process.ts'
import { FIRST_RUN, limitsFor } from '../../../proof/warm/limits.ts'
import type { Suite } from '../../../proof/warm/suite.ts'
import type { Edit } from '../edit.ts'
import { laneCount, perLane } from './lanes.ts'
import type { ObservedTest, PreparedSource, ProbedSource, Tester } from './tester.ts'

/** How many of the tests that have caught candidates before are run ahead of the rest. */
const CATCHERS = 3

const withoutStack = (result: StepResult | undefined) => result?.message.replace(/^\s+at .*/gm, '').trim()

/** Tests candidates in long-lived processes that keep the dependencies loaded, and writes nothing to disk. */
export class WarmTester implements Tester {
  readonly lanes: number
  readonly #processes
  readonly #budgetMs: number
  #files: string[]
  #sources: readonly PreparedSource[] = []
  #known = new Map<string, ProbedStep>()
  readonly #catches = new Map<string, number>()
  /** For each test that has been checked: whether it needs the tests before it. */
  readonly #needsEarlier = new Map<string, boolean>()

  /** `budgetMs` bounds one run of the suite; the files that don't fit are left to the real checks. */
  constructor(editSession: EditSession, suite: Suite, budgetMs: number) {
    this.lanes = laneCount(editSession)
    this.#files = suite.files
    this.#budgetMs = budgetMs
    this.#processes = perLane(
      async (lane) =>
        new HarnessProcess(editSession, lane === 0 ? editSession.workspace : await editSession.fork(), suite),
    )
  }

  use(sources: readonly PreparedSource[]): void {
    this.#sources = sources
  }

  async observe(lane: number, changed?: ProbedSource): Promise<ObservedTest[] | null> {
    const probed = [...this.#sources, ...(changed ? [changed] : [])].map(
      ({ path, probed: text }): [string, string] => [path, text],
    )
    const budget = this.#known.size === 0 ? { budgetMs: this.#budgetMs } : {}
    const request = { ...FIRST_RUN, ...budget, files: this.#files, tests: null, bail: false, probed }
    const harness = await this.#processes.get(lane)
    const steps = (await harness.run(this.#sources, request, 2 * this.#budgetMs + FIRST_RUN.stepLimitMs)) as
      | ProbedStep[]
      | null
    if (!steps) return null
    if (this.#known.size === 0) this.#files = [...new Set(steps.map((step) => step.file))]
    // What a test costs when it passes is the better guide, and a test that hung gives none.
    for (const step of steps)
      if (step.passed || !this.#known.has(step.id)) this.#known.set(step.id, { ...step, seen: [] })
    return steps
      .filter((step) => !step.isGroup || !step.passed)
      .map((step) => ({ ...step, seen: new Uint32Array(step.seen) }))
  }

  async passes(lane: number, edit: Edit, tests: readonly ObservedTest[]): Promise<boolean> {
    const catches = (id: string) => this.#catches.get(id) ?? 0
    const ids = tests.map((test) => test.id)
    const catchers = ids
      .filter(catches)
      .sort((a, b) => catches(b) - catches(a))
      .slice(0, CATCHERS)
    for (const some of catchers.length < ids.length ? [catchers, ids] : [ids]) {
      const caught = some.length > 0 ? await this.#firstFailure(lane, edit, some) : null
      if (caught === null) continue
      if (ids.length > 1) this.#catches.set(caught, catches(caught) + 1)
      return false
    }
    return true
  }

  async #firstFailure(lane: number, edit: Edit, ids: string[]): Promise<string | null> {
    const wanted = ids.flatMap((id) => (this.#needsEarlier.get(id) ? [...this.#earlier(id), id] : [id]))
    const results = await this.#run(lane, wanted, edit)
    const passed = new Map(results.map((result) => [result.id, result.passed]))
    const failed = ids.find((id) => passed.get(id) === false) ?? ids.find((id) => !passed.has(id)) ?? null
    if (failed === null || this.#needsEarlier.has(failed)) return failed
    const outcome = async (some: string[]) =>
      withoutStack((await this.#run(lane, some)).find((result) => result.id === failed))
    const needsEarlier = (await outcome([failed])) !== (await outcome([...this.#earlier(failed), failed]))
    this.#needsEarlier.set(failed, needsEarlier)
    return needsEarlier ? this.#firstFailure(lane, edit, ids) : failed
  }

  /** The passing tests that come before this one in its file. */
  #earlier(id: string): string[] {
    const steps = [...this.#known.values()].filter((step) => step.file === this.#known.get(id)?.file)
    const before = steps.slice(
      0,
      steps.findIndex((step) => step.id === id),
    )
    return before.filter((step) => step.passed && !step.isGroup).map((step) => step.id)
  }

  async #run(lane: number, tests: string[], edit?: Edit): Promise<StepResult[]> {
    const steps = tests.flatMap((id) => this.#known.get(id) ?? [])
    const files = [...new Set(steps.map((step) => step.file))]
    const loads = files.flatMap((file) => this.#known.get(file) ?? [])
    const { limitMs, ...limits } = limitsFor([...steps, ...loads], files.length)
    const request = { ...limits, files, tests, bail: true, ...(edit && { edit }) }
    const harness = await this.#processes.get(lane)
    return (await harness.run(this.#sources, request, limitMs)) ?? []
  }

  async close(): Promise<void> {
    await Promise.all((await this.#processes.all()).map((harness) => harness.close()))
  }
}
