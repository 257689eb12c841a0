import { QueryObserver } from '@tanstack/react-query'
import type { Project } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { client } from '../bridge/use-query.ts'
import { toast } from '../components/toasts.tsx'
import { goTo } from './navigation.ts'
import { useSession } from './session.ts'
import { slowCall } from './slow-calls.ts'

function setProject(project: Project | null) {
  useSession.setState({ project })
  document.title = project ? `${project.name} – Countersign` : 'Countersign'
  if (project?.warning && project.trusted !== null) toast(project.warning, 'warn')
}

export async function reopenProject() {
  const [{ launchFolder }, [last]] = await Promise.all([call('desktop.show', {}), call('project.recent', {})])
  // The last project may be gone, and then the welcome page is the right place to start.
  if (launchFolder) await attempt(async () => setProject(await call('project.open', { path: launchFolder })))
  else if (last) await call('project.open', { path: last.path }).then(setProject, () => {})
  const { project } = useSession.getState()
  if (!project || project.trusted === null) goTo('review')
}

export async function openProject(path: string): Promise<void> {
  setProject(await call('project.open', { path }))
  goTo('review')
}

export async function chooseProject(): Promise<void> {
  const path = await call('desktop.chooseFolder', {})
  if (path) await openProject(path)
}

export async function openDemo(): Promise<void> {
  setProject(await call('project.openDemo', {}))
  goTo('review')
}

export async function tourApprovals(): Promise<void> {
  const project = await call('project.openDemo', {})
  setProject(project)
  goTo('changes')
  await slowCall('demo.tour', { path: project.path })
  toast('Each sample took another path through the gate. Switch actor, top right, to see who may sign it.')
}

export function closeProject(): void {
  setProject(null)
  goTo('review')
}

export async function setTrust(path: string, trusted: boolean): Promise<void> {
  useSession.setState({ project: await call('project.trust', { path, trusted }) })
}

// A terminal or an editor may trust the open project, or stop trusting it.
new QueryObserver(client, {
  queryKey: ['changed', 'trust'],
  async queryFn() {
    const { project } = useSession.getState()
    const now = project && (await call('project.recent', {})).find(({ path }) => path === project.path)
    if (now && now.trusted !== project.trusted && useSession.getState().project === project)
      useSession.setState({ project: { ...project, trusted: now.trusted } })
    return null
  },
}).subscribe(() => {})
