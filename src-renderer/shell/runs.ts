import { create } from 'zustand'
import type { Run } from '../../src-main/core/run.ts'
import { onEvent } from '../bridge/call.ts'
import { toast } from '../components/toasts.tsx'
import { useNavigation } from './navigation.ts'

/** The runs going on in this window, as they last reported. */
export const useLiveRuns = create<{ runs: Run[] }>(() => ({ runs: [] }))

export const useLiveRun = (projectPath: string | undefined) =>
  useLiveRuns(({ runs }) => runs.find((run) => run.project.path === projectPath))

onEvent('run', ({ run }) => {
  const { runs } = useLiveRuns.getState()
  const known = runs.some(({ id }) => id === run.id)
  if (run.end === null) {
    useLiveRuns.setState({
      runs: known ? runs.map((other) => (other.id === run.id ? run : other)) : [...runs, run],
    })
  } else if (known) {
    useLiveRuns.setState({ runs: runs.filter(({ id }) => id !== run.id) })
    if (useNavigation.getState().pane !== 'review') toast(run.summary, run.end === 'done' ? 'good' : 'warn')
  }
})
