import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { canonicalJson } from '../core/bytes.ts'
import { type CheckKind, type CheckResult, couldNotRun, testCheckOf } from '../core/check.ts'
import type { CoverageReading, CoverageRequest } from '../core/coverage.ts'
import type { CheckOptions } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import { alignedTo } from './cases/identity.ts'
import { type CheckSetup, runAndRecord } from './check-run.ts'
import { LineCoverage } from './coverage/line-coverage.ts'
import type { Results, StoredResults } from './stored-results.ts'

/** The build goes first, since tests may load what it makes. */
const ORDER: CheckKind[] = ['build', 'test', 'typecheck', 'lint']

/** A suite this quick is repeated whole, which keeps the order of its tests. */
const QUICK_SUITE_MS = 1000

type Edits = readonly FileEdit[]

/** undefined: every test. The build runs first, unless `withoutBuild` is set. */
export type Selection = (NonNullable<CheckOptions['only']> & { withoutBuild?: true }) | undefined

interface Run extends Results {
  /** Where it was asked for. It is never stored, since only the old code's results are read back. */
  coverage?: LineCoverage | undefined
}

export interface Measurement extends Run {
  edits: Edits
  treeHash: string
}

interface Repeats {
  atMost?: number
  withinMs?: number
  purpose?: string
  lines?: CoverageRequest | undefined
}

export const filesOf = (entries: readonly { file: string | null }[]): string[] => [
  ...new Set(entries.flatMap((entry) => entry.file ?? [])),
]

/** By the time of the last status change, which no program can set back. */
async function changedSince(time: number, root: string, files: string[]): Promise<string[]> {
  const stats = await Promise.all(files.map((file) => lstat(join(root, file)).catch(() => null)))
  return files.filter((_, index) => stats[index]?.isFile() && Math.floor(stats[index].ctimeMs) > time)
}

/** Runs the project's checks on the workspace with given edits, never twice unless asked to. */
export class CachedCheckRunner {
  /** Tests seen to both pass and fail on the same bytes, other than through a change's fault. */
  readonly flaky = new Set<string>()
  /** Measuring coverage was seen to fail a test, so it is no longer done. */
  isDisturbed = false
  readonly setup: CheckSetup
  readonly stored: StoredResults
  #loaded: Edits | null = null
  readonly #results = new Map<string, Run>()

  constructor(setup: CheckSetup, stored: StoredResults) {
    this.setup = setup
    this.stored = stored
  }

  /** Puts the edits in the workspace, and gives its tree's hash. */
  load(edits: Edits): Promise<string> {
    this.#loaded = edits
    return this.setup.dependencies.load(edits)
  }

  /** For reading a measured tree's sources in the same proof, which what a check left behind does not disturb. */
  async show({ edits }: Measurement): Promise<void> {
    if (this.#loaded !== edits) await this.load(edits)
  }

  async #run(
    kinds: CheckKind[],
    treeHash: string,
    purpose: string,
    only?: Selection,
    lines?: CoverageRequest,
  ): Promise<Run> {
    const results: Run = { checks: [], overwritten: [] }
    for (const kind of kinds.filter((wanted) => this.setup.runner.kinds.includes(wanted))) {
      if (kind === 'build' && only?.withoutBuild) continue
      const startedAt = Date.now()
      let reading: CoverageReading = { files: {}, spans: [] }
      const request = kind === 'test' ? lines : undefined
      const check = await runAndRecord(this.setup, {
        kind,
        treeHash,
        purpose,
        only: kind === 'test' ? only : undefined,
        coverage: request && { ...request, onRead: (read) => (reading = read) },
      })
      if (await this.setup.dependencies.fetchFor(check, treeHash))
        return this.#run(kinds, treeHash, purpose, only, lines)
      if (request) results.coverage = new LineCoverage(request, check, reading)
      results.checks.push(check)
      results.overwritten.push(
        ...(await changedSince(startedAt, this.setup.workspace.root, filesOf(check.tests))),
      )
    }
    return results
  }

  async #measure(
    edits: Edits,
    kinds: CheckKind[],
    purpose: string,
    only?: Selection,
    lines?: CoverageRequest,
  ): Promise<Measurement> {
    const treeHash = await this.load(edits)
    const key = canonicalJson([this.setup.dependencies.resultsKey(treeHash), kinds, only ?? null])
    const known = this.#results.get(key)
    const wanted = this.isDisturbed ? undefined : lines
    const isEnough = this.isDisturbed ? !known?.coverage : !wanted || known?.coverage?.answers(wanted)
    const results = known && isEnough ? known : await this.#run(kinds, treeHash, purpose, only, wanted)
    this.#results.set(key, results)
    return { edits, treeHash, ...results }
  }

  async everything(edits: Edits, purpose: string, lines?: CoverageRequest): Promise<Measurement> {
    const measurement = await this.#measure(edits, ORDER, purpose, undefined, lines)
    this.setup.times.learn(measurement.checks)
    await this.store(measurement)
    return measurement
  }

  store({ treeHash, edits: _edits, coverage: _coverage, ...results }: Measurement): Promise<void> {
    return this.stored.set(this.setup.dependencies.resultsKey(treeHash), results, this.flaky)
  }

  tests(edits: Edits, purpose: string, only?: Selection, lines?: CoverageRequest): Promise<Measurement> {
    return this.#measure(edits, ['build', 'test'], purpose, only, lines)
  }

  /** Adds to a measurement's coverage that of these tests, run without the failing ones beside them. */
  async addCoverage(
    { edits, treeHash }: Measurement,
    coverage: LineCoverage,
    only: Selection,
  ): Promise<void> {
    await this.load(edits)
    const purpose = 'the passing tests alone, to see what they run'
    const run = await this.#run(['build', 'test'], treeHash, purpose, only, {
      ...coverage.request,
      everyTest: true,
    })
    if (run.coverage) coverage.add(run.coverage)
  }

  types(edits: Edits, purpose: string): Promise<Measurement> {
    return this.#measure(edits, ['build', 'typecheck'], purpose)
  }

  only(kinds: CheckKind[], edits: Edits, purpose: string): Promise<Measurement> {
    return this.#measure(
      edits,
      ORDER.filter((kind) => kind === 'build' || kinds.includes(kind)),
      purpose,
    )
  }

  isQuick(tests: CheckResult): boolean {
    return !tests.partial && tests.durationMs < QUICK_SUITE_MS
  }

  /** Runs tests again on the same bytes, at least once. Their results have the ids of the first run. */
  async again(
    first: Measurement,
    only: Selection,
    { atMost = 1, withinMs = 0, purpose = 'again, to spot flaky tests', lines }: Repeats = {},
  ): Promise<CheckResult[]> {
    const earlier = testCheckOf(first.checks)
    const deadline = Date.now() + withinMs
    const runs: CheckResult[] = []
    while (earlier && runs.length < atMost && (runs.length === 0 || Date.now() < deadline)) {
      await this.load(first.edits)
      const { checks } = await this.#run(
        ['build', 'test'],
        first.treeHash,
        purpose,
        this.isQuick(earlier) ? undefined : only,
        lines,
      )
      runs.push(alignedTo(earlier, testCheckOf(checks)!))
    }
    if (!lines) first.coverage?.plainRepeats.push(...runs)
    return runs
  }
}

/** The tests that had another result in any of these runs of the same bytes. */
export function disagreements(first: Measurement, runs: readonly CheckResult[]): string[] {
  const earlier = new Map(testCheckOf(first.checks)?.tests.map(({ id, status }) => [id, status]))
  const tests = runs.flatMap((run) => (couldNotRun(run) ? [] : run.tests))
  return [
    ...new Set(tests.filter(({ id, status }) => (earlier.get(id) ?? status) !== status).map(({ id }) => id)),
  ]
}

export const inFiles = (entries: readonly { file: string | null }[]): Selection =>
  entries.length === 0 || entries.some(({ file }) => file === null)
    ? undefined
    : { testFiles: filesOf(entries), changedFiles: [] }
