import type { Context } from 'hono'
import { Refusal } from '../../core/refusal.ts'

const WINDOW_MS = 60_000

/** Counts by key, in this process, and starts afresh each minute. */
export function rateLimit(perMinute: number, what: string) {
  const counts = new Map<string, number>()
  let windowEnd = 0
  return (key: string, http: Context): void => {
    const now = performance.now()
    if (now >= windowEnd) {
      counts.clear()
      windowEnd = now + WINDOW_MS
    }
    const used = (counts.get(key) ?? 0) + 1
    counts.set(key, used)
    if (used <= perMinute) return
    const seconds = Math.ceil((windowEnd - now) / 1000)
    http.header('Retry-After', String(seconds))
    throw new Refusal(
      'rate_limited',
      `The limit is ${perMinute} ${what} a minute. Try again in ${seconds} s.`,
    )
  }
}
