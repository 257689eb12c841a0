import type { CheckKind, CheckResult } from '../core/check.ts'

const SECOND = 1000

/** With nothing measured yet, a check may take this long, and be silent for this long. */
const FIRST_LIMIT_MS = 60 * 60 * SECOND
const FIRST_SILENCE_MS = 90 * SECOND

const LEAST_SILENCE_MS = 10 * SECOND

const SLOW_SUITE_MS = 20 * SECOND

const LEAST_MUTANTS_MS = 10 * SECOND

/** Time limits and estimates, from what the baseline took. */
export class CheckTimes {
  /** How many tests the first full run had. */
  testCount: number | null = null
  readonly #measured = new Map<CheckKind, number>()
  readonly #fixedLimitMs: number | null
  readonly #firstSilenceMs: number
  readonly #mutantSeconds: number | null

  /** A run with a short time limit does not wait long on a silent baseline either. */
  constructor(
    fixedLimitSeconds: number | null,
    runLimitSeconds = Infinity,
    mutantSeconds: number | null = null,
  ) {
    this.#mutantSeconds = mutantSeconds
    this.#firstSilenceMs = Math.min(FIRST_SILENCE_MS, Math.max(runLimitSeconds * SECOND, LEAST_SILENCE_MS))
    this.#fixedLimitMs = fixedLimitSeconds && fixedLimitSeconds * SECOND
  }

  /** Only the first full run counts: a later one may hang, or be slowed by the change. */
  learn(baseline: readonly CheckResult[]): void {
    if (this.#measured.size > 0) return
    this.testCount = baseline.find(({ kind }) => kind === 'test')?.tests.length || null
    // The time that a hang was given says nothing about how long the suite needs.
    for (const check of baseline)
      this.#measured.set(check.kind, check.outcome === 'timed_out' ? 5 * SECOND : check.durationMs)
  }

  estimateMs(kind: CheckKind): number | undefined {
    return this.#measured.get(kind)
  }

  /** Too slow to run whole for each edit. */
  get slow(): boolean {
    return this.#measured.values().reduce((sum, ms) => sum + ms, 0) > SLOW_SUITE_MS
  }

  /** For the runs that follow a verdict. */
  get mutantsMs(): number {
    if (this.#mutantSeconds !== null) return this.#mutantSeconds * SECOND
    return Math.max(LEAST_MUTANTS_MS, this.#measured.get('test') ?? 0)
  }

  limitsOf(kind: CheckKind): { totalMs: number; silenceMs: number | null } {
    if (this.#fixedLimitMs) return { totalMs: this.#fixedLimitMs, silenceMs: null }
    const measured = this.#measured.get(kind)
    if (measured === undefined) return { totalMs: FIRST_LIMIT_MS, silenceMs: this.#firstSilenceMs }
    return { totalMs: 4 * measured + 20 * SECOND, silenceMs: null }
  }
}
