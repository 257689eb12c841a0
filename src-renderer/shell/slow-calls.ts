import { create } from 'zustand'
import type { RequestInput, WindowEvent } from '../../src-preload/contract.ts'
import { call, onEvent } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'

const labels = {
  'behaviour.compare': 'Comparing behaviour',
  'change.apply': 'Applying',
  'change.commit': 'Committing',
  'change.keepTest': 'Proving the new test',
  'change.propose': 'Proving the patch',
  'change.prove': 'Running the checks',
  'change.revise': 'Proving the new revision',
  'demo.tour': 'Sending the samples through the gate',
  'project.install': 'Installing dependencies',
  'work.prove': 'Proving your changes',
}

type SlowName = keyof typeof labels

export interface SlowCall {
  name: SlowName
  label: string
  startedAt: number
}

interface SlowCalls {
  calls: SlowCall[]
  /** The check that began last. */
  progress: Extract<WindowEvent, { type: 'progress' }>['progress'] | null
  /** How each check has ended since the last call began. */
  checked: string[]
}

export const useSlowCalls = create<SlowCalls>(() => ({ calls: [], progress: null, checked: [] }))

onEvent('progress', ({ progress }) => useSlowCalls.setState({ progress }))
onEvent('check', ({ activity }) =>
  useSlowCalls.setState(({ checked }) => ({ checked: [...checked, activity.text] })),
)

useSlowCalls.subscribe(({ calls }, previous) => {
  if (calls !== previous.calls) void call('desktop.setBusy', { busy: calls.length > 0 })
})

/** Calls a use case that runs checks or commands. Meanwhile the top bar says so, and offers Cancel. */
export function slowCall<Name extends SlowName>(name: Name, input: RequestInput<Name>) {
  const entry = { name, label: labels[name], startedAt: Date.now() }
  useSlowCalls.setState(({ calls }) => ({ calls: [...calls, entry], progress: null, checked: [] }))
  return call(name, input).finally(() => {
    useSlowCalls.setState(({ calls }) => ({ calls: calls.filter((other) => other !== entry) }))
    refresh()
  })
}
