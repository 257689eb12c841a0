const PREFIX_LENGTH = 4

const bucketAt = (text: string, at: number) =>
  (((text.charCodeAt(at) * 31 + text.charCodeAt(at + 1)) * 31 + text.charCodeAt(at + 2)) * 31 +
    text.charCodeAt(at + 3)) &
  0xffff

/** A set of strings to look for. A search costs about the same however many there are. */
export class KnownValues {
  readonly #values = new Set<string>()
  /** By a hash of how a value starts: the lengths worth trying there. */
  readonly #lengths: (Set<number> | undefined)[] = Array.from({ length: 0x10000 })

  add(value: string): void {
    if (value.length < PREFIX_LENGTH) return
    this.#values.add(value)
    ;(this.#lengths[bucketAt(value, 0)] ??= new Set()).add(value.length)
  }

  /** Every occurrence that starts from `from` and before `to`. */
  *occurrences(text: string, from: number, to: number): Generator<{ start: number; end: number }> {
    if (this.#values.size === 0) return
    for (let start = from; start < to && start + PREFIX_LENGTH <= text.length; start++) {
      const lengths = this.#lengths[bucketAt(text, start)]
      if (!lengths) continue
      for (const length of lengths) {
        const end = start + length
        if (end <= text.length && this.#values.has(text.slice(start, end))) yield { start, end }
      }
    }
  }
}
