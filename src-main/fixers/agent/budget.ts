import type { Budget, Usage } from '../../core/model.ts'
import { count } from '../../core/words.ts'

export const defaultBudget: Budget = { turns: 500, tokens: 2_000_000, dollars: null, seconds: 1800 }

export class OverBudget extends Error {
  override readonly name = 'OverBudget'

  constructor(limit: string) {
    super(`The model reached its budget of ${limit}. Run it again to go on, or raise the budget in Settings.`)
  }
}

export const SET_A_PRICE = 'Give one in Settings, or with countersign model --price.'

/** The longest delay that a timer takes. */
const MAX_TIMER_MS = 2 ** 31 - 1

/** What a run's model calls have spent, against its budget. */
export class Meter {
  readonly #budget: Budget
  readonly #usage: Usage = { inputTokens: 0, outputTokens: 0 }
  readonly #timeUp = new AbortController()
  #turns = 0
  #spentMs = 0

  constructor(budget: Budget) {
    this.#budget = budget
  }

  get usage(): Usage {
    return { ...this.#usage }
  }

  get limitsDollars(): boolean {
    return this.#budget.dollars !== null
  }

  /** Aborted with an OverBudget. */
  get timeUp(): AbortSignal {
    return this.#timeUp.signal
  }

  /** Time counts only inside `work`, so a plan that waits for its requester costs none. */
  async timed<T>(work: () => Promise<T>): Promise<T> {
    const { seconds } = this.#budget
    const started = performance.now()
    const timer = setTimeout(
      () => this.#timeUp.abort(new OverBudget(count(seconds, 'second'))),
      Math.min(Math.max(seconds * 1000 - this.#spentMs, 0), MAX_TIMER_MS),
    )
    try {
      return await work()
    } finally {
      clearTimeout(timer)
      this.#spentMs += performance.now() - started
    }
  }

  /** Takes a turn for a prompt of about this size, or throws before anything is sent. */
  admit(promptTokens: number): void {
    const { turns, tokens, dollars } = this.#budget
    const { inputTokens, outputTokens, dollars: spent = 0 } = this.#usage
    if (this.#turns >= turns) throw new OverBudget(count(turns, 'turn'))
    if (inputTokens + outputTokens + promptTokens > tokens) throw new OverBudget(count(tokens, 'token'))
    if (dollars !== null && spent >= dollars) throw new OverBudget(`$${dollars}`)
    this.#turns += 1
  }

  add({ inputTokens, outputTokens, dollars }: Usage): void {
    this.#usage.inputTokens += inputTokens
    this.#usage.outputTokens += outputTokens
    if (dollars !== undefined) this.#usage.dollars = (this.#usage.dollars ?? 0) + dollars
  }
}
