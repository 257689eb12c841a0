import { create } from 'zustand'
import type { Run } from '../../src-main/core/run.ts'
import { onEvent } from '../bridge/call.ts'
import { makeRoomForDiff } from '../dock/store.ts'
import { goTo } from '../shell/navigation.ts'
import { useSession } from '../shell/session.ts'

/** What the middle of the Review pane shows. */
export type Surface =
  // A project opens on `undecided`, until it is known whether it has work to prove.
  | { kind: 'undecided' | 'work' | 'report' | 'newReview' | 'newTask' }
  | { kind: 'finding' | 'change'; id: string }
  | { kind: 'file'; path: string }

type ListTab = 'findings' | 'changes' | 'files'

interface ReviewState {
  /** null: the project's latest run. */
  runId: string | null
  surface: Surface
  tab: ListTab
}

const initial: ReviewState = {
  runId: null,
  surface: { kind: 'undecided' },
  tab: 'findings',
}

export const useReview = create<ReviewState>(() => initial)

export function showSurface(surface: Surface): void {
  const tabs: Partial<Record<Surface['kind'], ListTab>> = {
    finding: 'findings',
    change: 'changes',
    file: 'files',
  }
  if (surface.kind === 'change' && useReview.getState().surface.kind === 'report') makeRoomForDiff()
  useReview.setState(({ tab }) => ({ surface, tab: tabs[surface.kind] ?? tab }))
}

export function showRun({ id, kind }: Pick<Run, 'id' | 'kind'>): void {
  useReview.setState({
    runId: id,
    surface: { kind: 'report' },
    tab: kind === 'task' ? 'changes' : 'findings',
  })
  goTo('review')
}

useSession.subscribe((session, previous) => {
  if (session.project?.path !== previous.project?.path) useReview.setState(initial)
})

onEvent('run', ({ run }) => {
  const { runId, surface } = useReview.getState()
  const justWatching = run.id === runId && surface.kind === 'report'
  if (justWatching && run.end !== null && run.changes.length > 0) useReview.setState({ tab: 'changes' })
})
