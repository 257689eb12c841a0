import { useEffect, useState } from 'react'
import type { RequestInput, RequestName, RequestOutput } from '../../src-preload/contract.ts'
import { call, onEvent, problemOf } from './call.ts'

export interface Query<Data> {
  /** undefined until the first answer for this input. */
  data: Data | undefined
  error: string | null
  reload: () => void
}

interface QueryOptions {
  live?: boolean
  /** The event after which a live query reads again. */
  on?: 'changed' | 'activity'
  /** Show the last answer until the one for a new input arrives. */
  keepLast?: boolean
}

/** A busy run writes many events a second; a query reads at most this often. */
const REST_MS = 200

/**
 * Reads a use case, and again whenever the state changes unless `live` is false. A null input reads nothing,
 * and an answer to an earlier input is dropped.
 */
export function useQuery<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name> | null,
  { live = true, on = 'changed', keepLast = false }: QueryOptions = {},
): Query<RequestOutput<Name>> {
  const key = input === null ? null : JSON.stringify(input)
  const [answer, setAnswer] = useState<{ key: string; data?: RequestOutput<Name>; error?: string }>()
  const [attempt, setAttempt] = useState(0)

  useEffect(() => {
    if (key === null) return
    let wanted = true
    let reading = false
    let outdated = false
    const read = async () => {
      outdated = true
      if (reading) return
      reading = true
      while (outdated && wanted) {
        outdated = false
        const result = await call(name, JSON.parse(key) as RequestInput<Name>).then(
          (data) => ({ data }),
          (error: unknown) => ({ error: problemOf(error).message }),
        )
        if (wanted) setAnswer({ key, ...result })
        await new Promise((resolve) => setTimeout(resolve, REST_MS))
      }
      reading = false
    }
    void read()
    const stopListening = live ? onEvent(on, () => void read()) : null
    return () => {
      wanted = false
      stopListening?.()
    }
  }, [name, key, live, on, attempt])

  const current = keepLast || answer?.key === key ? answer : undefined
  return { data: current?.data, error: current?.error ?? null, reload: () => setAttempt((n) => n + 1) }
}
