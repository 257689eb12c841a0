import { create } from 'zustand'
import type { Permission } from '../../src-main/core/actor.ts'
import type { Project } from '../../src-main/core/project.ts'
import type { Problem, RequestOutput } from '../../src-preload/contract.ts'
import { call, onEvent, problemOf, refresh } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { toast } from '../components/toasts.tsx'
import { goTo, showChange, useNavigation } from './navigation.ts'
import { slowCall } from './slow-calls.ts'

interface Session {
  started: boolean
  /** Why the window can't be used: nobody is signed in, or the store can't be opened. */
  problem: Problem | null
  me: RequestOutput<'actor.me'> | null
  incident: RequestOutput<'incident.show'> | null
  connection: RequestOutput<'desktop.connection'> | null
  project: Project | null
}

export const useSession = create<Session>(() => ({
  started: false,
  problem: null,
  me: null,
  incident: null,
  connection: null,
  project: null,
}))

export const useProject = () => useSession((session) => session.project)

/** Why the current actor may not do this, or null if they may. Hand it to a Button. */
export const useRefusal = (permission: Permission) =>
  useSession((session) => session.me?.refusals[permission] ?? null)

/** The team's server, if this computer is connected to one. */
export const useServer = () => useSession((session) => session.connection?.server ?? null)

/** A team's admins are not at this computer, so there a Developer sets it up. */
export const useSettingsRefusal = () => useRefusal(useServer() ? 'run' : 'administer')

let latestRead = 0

async function readSession() {
  const read = ++latestRead
  const gate = await Promise.all([call('actor.me', {}), call('incident.show', {})]).then(
    ([me, incident]) => ({ me, incident, problem: null }),
    (error: unknown) => ({ problem: problemOf(error) }),
  )
  // Afterwards, since those calls are what finds out whether the server answers.
  const state = { ...gate, connection: await call('desktop.connection', {}).catch(() => null) }
  const before = useSession.getState()
  const same = JSON.stringify({ ...before, ...state }) === JSON.stringify(before)
  if (!same && (read === latestRead || !before.me)) useSession.setState(state)
}

async function reopenProject() {
  const [{ launchFolder }, [last]] = await Promise.all([call('desktop.show', {}), call('project.recent', {})])
  // The last project may be gone, and then the welcome page is the right place to start.
  if (launchFolder) await attempt(async () => setProject(await call('project.open', { path: launchFolder })))
  else if (last) await call('project.open', { path: last.path }).then(setProject, () => {})
  const { project } = useSession.getState()
  if (!project || project.trusted === null) goTo('review')
}

export async function startSession(): Promise<void> {
  onEvent('changed', () => void readSession())
  onEvent('open', ({ path }) => void attempt(() => openProject(path)))
  onEvent('showChange', ({ id }) => showChange(id))
  // Files change in other apps, and "5 min ago" ages.
  window.addEventListener('focus', refresh)
  setInterval(refresh, 60_000)
  // Whatever stops the project from opening here also stops `readSession`, which reports it.
  await Promise.allSettled([readSession(), reopenProject()])
  useSession.setState({ started: true })
}

export async function switchActor(actor: string, passphrase?: string): Promise<void> {
  await call('desktop.switchActor', { actor, passphrase })
  await becomeSomeoneElse()
}

export async function connect(url: string, token: string): Promise<void> {
  await call('desktop.connect', { url, token })
  await changeGate()
}

export async function disconnect(): Promise<void> {
  await call('desktop.disconnect', {})
  await changeGate()
}

function changeGate(): Promise<void> {
  // Its changes are not the other gate's.
  useNavigation.setState({ changeId: null, auditFocus: null })
  return becomeSomeoneElse()
}

async function becomeSomeoneElse(): Promise<void> {
  // With real actors here, nobody is signed in after a disconnect, and `readSession` reports that.
  if (!useSession.getState().me) await reopenProject().catch(() => {})
  await readSession()
  refresh()
}

function setProject(project: Project | null) {
  useSession.setState({ project })
  document.title = project ? `${project.name} – Countersign` : 'Countersign'
  if (project?.warning && project.trusted !== null) toast(project.warning, 'warn')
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
