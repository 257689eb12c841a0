import { setTimeout as sleep } from 'node:timers/promises'

/**
 * Runs `work` once for a burst of calls, never twice at once, and with a pause after each run.
 * A call's promise settles when a run that began after the call has ended. `work` must not reject.
 */
export function coalesced(work: () => Promise<void>, pauseMs: number): () => Promise<void> {
  let rested: Promise<unknown> = Promise.resolve()
  let next: Promise<void> | null = null
  return () => {
    if (next) return next
    next = rested.then(() => {
      next = null
      return work()
    })
    rested = next.then(() => sleep(pauseMs))
    return next
  }
}
