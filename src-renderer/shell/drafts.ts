import { create } from 'zustand'
import { call } from '../bridge/call.ts'
import { useIdentity } from './session.ts'

/** By whose it is and what it is for. */
const useDrafts = create<Record<string, unknown>>(() => ({}))

export const restoreDrafts = async () => useDrafts.setState(await call('desktop.drafts', {}))

export interface Draft<Value> {
  /** undefined while nothing is typed. */
  value: Value | undefined
  /** The value by now, for work that has waited. */
  read: () => Value | undefined
  set: (value: Value | undefined) => void
  /** Drops it, unless it has been typed in since `value`. */
  saved: () => void
}

/**
 * Text that the current actor has typed and not yet saved. It outlives its component, an outage and a crash, and
 * no other actor sees it. `loss` is the warning before quitting. A secret is never written to disk.
 */
export function useDraft<Value>(name: string, loss: string, { secret = false } = {}): Draft<Value> {
  const key = `${useIdentity()} ${name}`
  const value = useDrafts((drafts) => drafts[key]) as Value | undefined
  const read = () => useDrafts.getState()[key] as Value | undefined
  function set(next: Value | undefined) {
    useDrafts.setState({ [key]: next })
    const draft = next === undefined ? null : { loss, value: secret ? undefined : next }
    void call('desktop.setDraft', { key, draft })
  }
  function saved() {
    if (read() === value) set(undefined)
  }
  return { value, read, set, saved }
}

/** Whether the current actor has a draft of any of these names. */
export function useHasDraft(names: string[]): boolean {
  const identity = useIdentity()
  return useDrafts((drafts) => names.some((name) => drafts[`${identity} ${name}`] !== undefined))
}
