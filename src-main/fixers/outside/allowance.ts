import { count } from '../../core/words.ts'

const TICK_MS = 250

export class TimeUp extends Error {
  override readonly name = 'TimeUp'
}

/** An agent's time limit. Time spent on proofs, or waiting for the user, is not its own. */
export class Allowance implements Disposable {
  readonly #over = new AbortController()
  readonly #timer: NodeJS.Timeout
  #pauses = 0

  constructor(agent: string, seconds: number) {
    let leftMs = seconds * 1000
    this.#timer = setInterval(() => {
      if (this.#pauses > 0 || (leftMs -= TICK_MS) > 0) return
      this.#over.abort(new TimeUp(`${agent} reached its time limit of ${count(seconds, 'second')}.`))
    }, TICK_MS)
  }

  /** Aborted with a TimeUp. */
  get signal(): AbortSignal {
    return this.#over.signal
  }

  paused<T>(work: () => Promise<T>): Promise<T> {
    this.#pauses++
    return work().finally(() => this.#pauses--)
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer)
  }
}
