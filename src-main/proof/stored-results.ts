import { canonicalJson, sha256 } from '../core/bytes.ts'
import { type CheckResult, couldNotRun } from '../core/check.ts'
import type { SetAside } from '../core/evidence.ts'
import type { Cache } from '../core/ports.ts'

/** A tree's hash says nothing of the toolchain or of services, so stored results do not last long. */
const LIFE_MS = 12 * 60 * 60 * 1000

export interface Results {
  checks: CheckResult[]
  /** The test files that were written to while their suite ran. */
  overwritten: string[]
  /** The failures that are not the project's, once that has been looked into. */
  setAside?: SetAside[] | undefined
}

interface Entry {
  at: number
  results: Results
  flaky: string[]
}

/** The results of every check, by tree, so that the next edit or the next commit finds its base measured. */
export class StoredResults {
  readonly #cache: Cache
  readonly #prefix: string

  /** `circumstances` is whatever, besides the tree, decides a check's result. */
  constructor(cache: Cache, circumstances: unknown) {
    this.#cache = cache
    this.#prefix = `results/v4/${sha256(canonicalJson(circumstances))}`
  }

  async get(treeHash: string): Promise<Entry | null> {
    const entry = JSON.parse((await this.#cache.get(`${this.#prefix}/${treeHash}`)) ?? 'null') as Entry | null
    return entry && Date.now() - entry.at < LIFE_MS ? entry : null
  }

  async set(treeHash: string, results: Results, flaky: Iterable<string>): Promise<void> {
    if (results.checks.some((check) => couldNotRun(check) || check.outcome === 'timed_out')) return
    const entry: Entry = { at: Date.now(), results, flaky: [...flaky] }
    await this.#cache.set(`${this.#prefix}/${treeHash}`, JSON.stringify(entry))
  }
}
