import { useEffect } from 'react'

let answered = Promise.resolve()

/** Marks the question of trust as being on screen, for as long as `asking` holds. */
export function useTrustQuestion(asking: boolean): void {
  useEffect(() => {
    if (!asking) return
    const { promise, resolve } = Promise.withResolvers<void>()
    answered = promise
    return () => resolve()
  }, [asking])
}

/** A folder from outside waits for this, so that an answer meant for one folder is never given for another. */
export const trustAnswered = (): Promise<void> => answered
