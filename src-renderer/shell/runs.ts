import { create } from 'zustand'
import type { Run } from '../../src-main/core/run.ts'
import { onEvent } from '../bridge/call.ts'
import { toast } from '../components/toasts.tsx'
import { useNavigation } from './navigation.ts'
import { useSession } from './session.ts'

/** The runs going on in this window as they last reported, and the one that ended last. */
export const useLiveRuns = create<{ runs: Run[]; ended: Run | null }>(() => ({ runs: [], ended: null }))

onEvent('run', ({ run }) => {
  const { runs } = useLiveRuns.getState()
  const others = runs.filter(({ id }) => id !== run.id)
  if (run.end === null) {
    useLiveRuns.setState({
      runs: [...others, run].toSorted((a, b) => b.startedAt.localeCompare(a.startedAt)),
    })
    return
  }
  useLiveRuns.setState({ runs: others, ended: run })
  const unseen = others.length < runs.length && useNavigation.getState().pane !== 'review'
  if (unseen && !useSession.getState().problem) toast(run.summary, run.end === 'done' ? 'good' : 'warn')
})

/** Calls back when the run has made a change or a revision, and never if it ends without one. */
export function onceItChanges({ id }: Run, then: () => void): void {
  const stop = onEvent('run', ({ run }) => {
    if (run.id !== id) return
    if (run.changes.length > 0) then()
    if (run.changes.length > 0 || run.end) stop()
  })
}
