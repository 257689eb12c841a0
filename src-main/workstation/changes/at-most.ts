/** Lets only so many pieces of work run at once. The rest wait their turn. */
export function atMost(slots: number) {
  const waiting: (() => void)[] = []
  let free = slots
  return async <T>(work: () => Promise<T>): Promise<T> => {
    if (free > 0) free--
    else await new Promise<void>((resolve) => waiting.push(resolve))
    try {
      return await work()
    } finally {
      const next = waiting.shift()
      if (next) next()
      else free++
    }
  }
}
