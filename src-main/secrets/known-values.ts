const PREFIX_LENGTH = 4

const bucketAt = (text: string, at: number) =>
  (((text.charCodeAt(at) * 31 + text.charCodeAt(at + 1)) * 31 + text.charCodeAt(at + 2)) * 31 +
    text.charCodeAt(at + 3)) &
  0xffffff

/** A set of strings to look for. A search costs about the same however many there are. */
export class KnownValues {
  readonly #values = new Set<string>()
  /** By a hash of how a value starts: the lengths worth trying there. */
  readonly #lengths = new Map<number, Set<number>>()

  add(value: string): void {
    if (value.length < PREFIX_LENGTH) return
    this.#values.add(value)
    const bucket = bucketAt(value, 0)
    this.#lengths.set(bucket, (this.#lengths.get(bucket) ?? new Set<number>()).add(value.length))
  }

  delete(value: string): void {
    this.#values.delete(value)
  }

  /** Every occurrence that starts from `from` and before `to`. */
  *occurrences(text: string, from: number, to: number): Generator<{ start: number; end: number }> {
    if (this.#values.size === 0) return
    for (let start = from; start < to && start + PREFIX_LENGTH <= text.length; start++) {
      const lengths = this.#lengths.get(bucketAt(text, start))
      if (!lengths) continue
      for (const length of lengths) {
        const end = start + length
        if (end <= text.length && this.#values.has(text.slice(start, end))) yield { start, end }
      }
    }
  }
}
