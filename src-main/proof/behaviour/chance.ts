import { createHash } from 'node:crypto'

/** Choices that are the same for the same seed. */
export class Chance {
  #state: number

  constructor(seed: string) {
    this.#state = createHash('sha256').update(seed).digest().readUInt32LE() || 1
  }

  /** From 0 up to `limit`, which it never is. */
  below(limit: number): number {
    this.#state ^= this.#state << 13
    this.#state ^= this.#state >>> 17
    this.#state ^= this.#state << 5
    return Math.floor(((this.#state >>> 0) / 2 ** 32) * limit)
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.below(items.length)]
  }

  /** Favours the start of the list. */
  pickEarly<Item>(items: readonly Item[]): Item | undefined {
    return items[this.below(this.below(items.length) + 1)]
  }
}
