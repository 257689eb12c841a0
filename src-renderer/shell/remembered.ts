import { create } from 'zustand'
import { useIdentity } from './session.ts'

const useValues = create<Record<string, unknown>>(() => ({}))

/** Like `useState`, for what is typed to choose or to ask, and never saved. It outlives its component. */
export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = `${useIdentity()} ${name}`
  const value = useValues((values) => values[key]) as Value | undefined
  return [value ?? initial, (next) => useValues.setState({ [key]: next })]
}
