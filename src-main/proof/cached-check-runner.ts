import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { canonicalJson, sha256 } from '../core/bytes.ts'
import { type CheckKind, type CheckResult, couldNotRun, testCheckOf } from '../core/check.ts'
import type { Cache, CheckOptions } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import { type CheckSetup, runAndRecord } from './check-run.ts'
import { disagreements } from './verdict.ts'

/** The build goes first, since tests may load what it makes; lint last, since it may rewrite files. */
const ORDER: CheckKind[] = ['build', 'test', 'typecheck', 'lint']

/** A tree's hash says nothing of the toolchain or of services, so a stored baseline does not last long. */
const BASELINE_LIFE_MS = 12 * 60 * 60 * 1000

/** A suite this quick is repeated whole, which keeps the order of its tests. */
const QUICK_SUITE_MS = 1000

export interface Measurement {
  edits: readonly FileEdit[]
  treeHash: string
  checks: CheckResult[]
  /** The test files that were written to while their suite ran. */
  rewritten: string[]
}

type Results = Pick<Measurement, 'checks' | 'rewritten'>

interface StoredBaseline {
  at: number
  results: Results
  flaky: string[]
}

export const filesOf = (entries: readonly { file: string | null }[]): string[] => [
  ...new Set(entries.flatMap((entry) => entry.file ?? [])),
]

export const failuresOf = (check: CheckResult) => [
  ...check.tests.filter((test) => test.status === 'failed'),
  ...check.loadErrors,
]

/** By the time of the last status change, which no program can set back. */
async function changedSince(time: number, root: string, files: string[]): Promise<string[]> {
  const stats = await Promise.all(files.map((file) => lstat(join(root, file)).catch(() => null)))
  return files.filter((_, index) => stats[index]?.isFile() && Math.floor(stats[index].ctimeMs) > time)
}

/** Runs the project's checks on the workspace with given edits, never twice unless asked to. */
export class CachedCheckRunner {
  /** Tests seen to both pass and fail on the same bytes. */
  readonly flaky = new Set<string>()
  readonly setup: CheckSetup
  readonly #cache: Cache
  readonly #circumstances: string
  readonly #results = new Map<string, Results>()

  /** `circumstances` is whatever, besides the tree, decides a check's result. */
  constructor(setup: CheckSetup, cache: Cache, circumstances: unknown) {
    this.setup = setup
    this.#cache = cache
    this.#circumstances = sha256(canonicalJson(circumstances))
  }

  async #load(edits: readonly FileEdit[]): Promise<string> {
    await this.setup.workspace.setEdits(edits)
    return this.setup.workspace.treeHash()
  }

  async #run(kinds: CheckKind[], treeHash: string, purpose: string, only?: CheckOptions['only']) {
    const results: Results = { checks: [], rewritten: [] }
    for (const kind of kinds.filter((wanted) => this.setup.runner.kinds.includes(wanted))) {
      const startedAt = Date.now()
      const check = await runAndRecord(this.setup, {
        kind,
        treeHash,
        purpose,
        only: kind === 'test' ? only : undefined,
      })
      results.checks.push(check)
      results.rewritten.push(
        ...(await changedSince(startedAt, this.setup.workspace.root, filesOf(check.tests))),
      )
    }
    return results
  }

  async #measure(
    edits: readonly FileEdit[],
    kinds: CheckKind[],
    purpose: string,
    only?: CheckOptions['only'],
  ) {
    const treeHash = await this.#load(edits)
    const key = canonicalJson([treeHash, kinds, only ?? null])
    const results = this.#results.get(key) ?? (await this.#run(kinds, treeHash, purpose, only))
    this.#results.set(key, results)
    return { edits, treeHash, ...results }
  }

  everything(edits: readonly FileEdit[], purpose: string): Promise<Measurement> {
    return this.#measure(edits, ORDER, purpose)
  }

  tests(edits: readonly FileEdit[], purpose: string, only?: CheckOptions['only']): Promise<Measurement> {
    return this.#measure(edits, ['build', 'test'], purpose, only)
  }

  /** The old code. Failing tests are repeated, since only a steady failure can be fixed. */
  async baseline(edits: readonly FileEdit[]): Promise<Measurement & { stored: boolean }> {
    const treeHash = await this.#load(edits)
    const key = `baseline/v3/${this.#circumstances}/${treeHash}`
    const stored = JSON.parse((await this.#cache.get(key)) ?? 'null') as StoredBaseline | null
    if (stored && Date.now() - stored.at < BASELINE_LIFE_MS) {
      for (const id of stored.flaky) this.flaky.add(id)
      this.setup.times.learn(stored.results.checks)
      return { edits, treeHash, ...stored.results, stored: true }
    }
    const results = await this.#run(ORDER, treeHash, 'baseline')
    const baseline = { edits, treeHash, ...results }
    this.setup.times.learn(baseline.checks)
    const tests = testCheckOf(baseline.checks)
    const failed = tests?.outcome === 'failed' ? tests.tests.filter((test) => test.status === 'failed') : []
    if (failed.length > 0) await this.repeat(baseline, filesOf(failed), { atMost: 4, withinMs: 1000 })
    if (baseline.checks.every((check) => !couldNotRun(check) && check.outcome !== 'timed_out')) {
      const entry: StoredBaseline = { at: Date.now(), results, flaky: [...this.flaky] }
      await this.#cache.set(key, JSON.stringify(entry))
    }
    return { ...baseline, stored: false }
  }

  /** Runs these test files again on the same bytes, at least once, and notes the tests that change their mind. */
  async repeat(
    first: Measurement,
    testFiles: string[],
    { atMost = 1, withinMs = 0 } = {},
  ): Promise<CheckResult | undefined> {
    const earlier = testCheckOf(first.checks)
    if (!earlier) return undefined
    const whole = earlier.durationMs < QUICK_SUITE_MS || testFiles.length === 0
    const only = whole ? undefined : { testFiles, changedFiles: [] }
    const deadline = Date.now() + withinMs
    let again: CheckResult | undefined
    for (let done = 0; done < atMost && (done === 0 || Date.now() < deadline); done++) {
      await this.#load(first.edits)
      const { checks } = await this.#run(
        ['build', 'test'],
        first.treeHash,
        'again, to spot flaky tests',
        only,
      )
      again = testCheckOf(checks)
      if (again && !couldNotRun(again)) for (const id of disagreements(earlier, again)) this.flaky.add(id)
    }
    return again
  }
}
