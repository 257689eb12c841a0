import { QueryObserver } from '@tanstack/react-query'
import { create } from 'zustand'
import type { Permission } from '../../src-main/core/actor.ts'
import type { Project } from '../../src-main/core/project.ts'
import type { Problem, RequestOutput } from '../../src-preload/contract.ts'
import { call, problemOf } from '../bridge/call.ts'
import { client } from '../bridge/use-query.ts'

interface Session {
  started: boolean
  /** The first screen has what it asked for, so slower reads may begin. */
  drawn: boolean
  /** Why the window can't be used: nobody is signed in, or the store can't be opened. */
  problem: Problem | null
  me: RequestOutput<'actor.me'> | null
  /** `me` has locked the window, and is the one to be asked for a passphrase. */
  locked: boolean
  incident: RequestOutput<'incident.show'> | null
  connection: RequestOutput<'desktop.connection'> | null
  project: Project | null
}

export const useSession = create<Session>(() => ({
  started: false,
  drawn: false,
  problem: null,
  me: null,
  locked: false,
  incident: null,
  connection: null,
  project: null,
}))

export const useProject = () => useSession((session) => session.project)

/** Tells apart everyone who may sit at this window: ids repeat across gates, and a real actor may take a demo one's. */
const identityOf = (me: Session['me']) =>
  `${me?.actor.server ?? (me?.actor.demo ? 'demo' : 'local')} ${me?.actor.id}`

export const useIdentity = () => useSession(({ me }) => identityOf(me))

/** Why the current actor may not do this, or null if they may. Hand it to a Button. */
export const useRefusal = (permission: Permission) =>
  useSession((session) => session.me?.refusals[permission] ?? null)

/** The team's server, if this computer is connected to one. */
export const useServer = () => useSession((session) => session.connection?.server ?? null)

/** A team's admins are not at this computer, so there a Developer sets it up. */
export const useSettingsRefusal = () => useRefusal(useServer() ? 'run' : 'administer')

const reader = new QueryObserver(client, {
  queryKey: ['changed', 'session'],
  notifyOnChangeProps: ['data'],
  async queryFn() {
    const gate = await Promise.all([call('actor.me', {}), call('incident.show', {})]).then(
      ([me, incident]) => ({ me, incident, problem: null }),
      (error: unknown) => ({ problem: problemOf(error) }),
    )
    // Afterwards, since those calls are what finds out whether the server answers.
    return { ...gate, connection: await call('desktop.connection', {}).catch(() => null) }
  },
})
reader.subscribe(({ data }) => {
  if (!data) return
  const { me } = useSession.getState()
  // What was read for one actor is not shown to the next, even for a moment.
  if (me && 'me' in data && identityOf(data.me) !== identityOf(me))
    client.removeQueries({
      predicate: ({ queryHash }) =>
        ![reader, connectionReader].some((each) => each.getCurrentQuery().queryHash === queryHash),
    })
  useSession.setState(data)
})

// Apart from the calls above, which hang for as long as a frozen server does.
const connectionReader = new QueryObserver(client, {
  queryKey: ['changed', 'connection'],
  notifyOnChangeProps: ['data'],
  queryFn: () => call('desktop.connection', {}),
})
connectionReader.subscribe(({ data }) => data && useSession.setState({ connection: data }))

export const readSession = () => reader.refetch()
