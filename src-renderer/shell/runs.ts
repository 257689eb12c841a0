import { create } from 'zustand'
import { type Run, whyNotDirect } from '../../src-main/core/run.ts'
import type { ListedJob } from '../../src-main/use-case/events.ts'
import { onEvent } from '../bridge/call.ts'
import { toast } from '../components/toasts.tsx'
import { useNavigation } from './navigation.ts'
import { useRefusal, useSession } from './session.ts'

/** The runs going on, in any process, as they last reported, and the one that ended last. */
export const useLiveRuns = create<{ runs: Run[]; ended: Run | null }>(() => ({ runs: [], ended: null }))

/** What other processes are doing. */
export const useJobsElsewhere = create<{ jobs: ListedJob[] }>(() => ({ jobs: [] }))

onEvent('jobs', ({ jobs }) => useJobsElsewhere.setState({ jobs: jobs.filter(({ here }) => !here) }))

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

/** Why the current actor may not confirm this run's plan, answer its agent or steer it. */
export function useDirectRefusal(run: Run): string | null {
  const actorId = useSession(({ me }) => me?.actor.id)
  return useRefusal('run') ?? whyNotDirect(run, actorId)
}

/** Calls back when the run has made a change or a revision, and never if it ends without one. */
export function onceItChanges({ id }: Run, then: () => void): void {
  const stop = onEvent('run', ({ run }) => {
    if (run.id !== id) return
    if (run.changes.length > 0) then()
    if (run.changes.length > 0 || run.end) stop()
  })
}
