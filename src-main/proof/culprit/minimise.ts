/**
 * Delta debugging: gives ever smaller parts of `all` that still fail. No single item can be left out of the last.
 * The empty set is taken to pass.
 */
export async function* smallerFailing<T>(
  all: readonly T[],
  fails: (some: T[]) => Promise<boolean>,
): AsyncGenerator<T[]> {
  const passing = new Set<string>([''])
  let kept = [...all.keys()]
  const itemsAt = (indexes: number[]) => indexes.map((index) => all[index]!)
  for (let size = Math.ceil(kept.length / 2); kept.length > 1;) {
    const before = kept.length
    for (let end = kept.length; end > 0; end -= size) {
      const rest = [...kept.slice(0, Math.max(0, end - size)), ...kept.slice(end)]
      if (passing.has(String(rest))) continue
      if (await fails(itemsAt(rest))) {
        kept = rest
        yield itemsAt(kept)
      } else passing.add(String(rest))
    }
    if (size === 1 && kept.length === before) return
    size = Math.ceil(Math.min(size, kept.length) / 2)
  }
}
