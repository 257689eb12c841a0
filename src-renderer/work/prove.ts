import type { Project } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { proofLabels } from '../components/labels.ts'
import { toast } from '../components/toasts.tsx'
import { openDock, useDock } from '../dock/store.ts'
import { preloadDiffEditor } from '../editor/editors.tsx'
import { showSurface, useReview } from '../review/store.ts'
import { goTo, showChange, useNavigation } from '../shell/navigation.ts'
import { noteMoved } from '../shell/second-press.ts'
import { useSession } from '../shell/session.ts'
import { slowCall, useSlowCalls } from '../shell/slow-calls.ts'
import { type Choice, distinctWork, requestFor, sources } from './choices.ts'

const isOnPage = ({ path }: Project) =>
  useSession.getState().project?.path === path &&
  useNavigation.getState().pane === 'review' &&
  useReview.getState().surface.kind === 'work'

export async function proveWork(project: Project, choice: Choice): Promise<void> {
  if (useSlowCalls.getState().calls.some(({ name }) => name === 'work.prove'))
    return toast('A proof is going on. Wait for it to end, or cancel it.', 'warn')
  openDock('terminal')
  void preloadDiffEditor()
  const { id, title, proof } = await slowCall('work.prove', requestFor(project, choice))
  const { label, tone } = proofLabels[proof]
  // Whoever has gone on to something else is not pulled away from it.
  if (!isOnPage(project)) return toast(`${label}: ${title}. It is under Changes.`, tone)
  useDock.setState({ open: false })
  noteMoved()
  showChange(id)
}

/** Opens the page, and starts at once where there is nothing to choose or to explain. */
export async function proveMyChanges(project: Project): Promise<void> {
  showSurface({ kind: 'work' })
  goTo('review')
  if (!project.trusted) return
  const statuses = sources.map((source) => call('work.status', requestFor(project, { source })))
  const [only, ...others] = distinctWork(await Promise.all(statuses))
  if (only && others.length === 0) await proveWork(project, { source: only.source })
}
