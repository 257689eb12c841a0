import { create } from 'zustand'
import type { RequestInput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'
import { setUnfinished } from './unfinished.ts'

const labels = {
  'change.apply': 'Applying',
  'change.propose': 'Proving the patch',
  'change.prove': 'Running the checks',
  'change.revise': 'Proving the new revision',
  'demo.tour': 'Sending the samples through the gate',
  'project.install': 'Installing dependencies',
}

type SlowName = keyof typeof labels

export const useSlowCalls = create<{ calls: { name: SlowName; label: string }[] }>(() => ({ calls: [] }))

useSlowCalls.subscribe(({ calls }) => setUnfinished('command', calls.length > 0))

/** Calls a use case that runs checks or commands. Meanwhile the top bar says so, and offers Cancel. */
export function slowCall<Name extends SlowName>(name: Name, input: RequestInput<Name>) {
  const entry = { name, label: labels[name] }
  useSlowCalls.setState(({ calls }) => ({ calls: [...calls, entry] }))
  return call(name, input).finally(() => {
    useSlowCalls.setState(({ calls }) => ({ calls: calls.filter((other) => other !== entry) }))
    refresh()
  })
}
