import type { Actor } from '../../core/actor.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Service } from '../../host/service.ts'
import type { Input, Output, UseCaseName } from '../../host/use-cases.ts'

export interface Session {
  call<Name extends UseCaseName>(name: Name, input: Input<Name>): Promise<Output<Name>>
  /** Stops the calls of this use case that are still going. */
  cancel(name: string): void
  switchTo(credentials: { actor: string; passphrase?: string }): Promise<Actor>
  /** Until someone signs in, every call is refused. Work that has begun goes on. */
  leave(how: 'signOut' | 'lock'): Promise<void>
  connection: Service['connection']
  connect(server: { url: string; token: string }): Promise<Actor>
  disconnect(): Promise<void>
}

const isUnauthenticated = (error: unknown) => error instanceof Refusal && error.code === 'unauthenticated'

/** Holds who is at the window, so that the page never gets to say. */
export async function openSession(service: Service): Promise<Session> {
  const door = 'desktop'
  const isConnected = async () => (await service.connection()).server !== null
  const signInHere = () =>
    service.signIn({ token: process.env.COUNTERSIGN_TOKEN || undefined }).catch((error: unknown) => {
      if (isUnauthenticated(error)) return null
      throw error
    })
  // A team's server may be away, so it is asked at the first call and not here.
  let actor = (await isConnected()) ? null : await signInHere()

  let whyOut: unknown = null

  const going = new Map<AbortController, string>()

  return {
    async call<Name extends UseCaseName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
      if (!actor && (await isConnected())) actor = await service.signIn({})
      const caller = actor
      if (!caller) throw whyOut ?? new Refusal('unauthenticated', 'Sign in to go on.')
      const control = new AbortController()
      going.set(control, name)
      try {
        return await service.call(name, input, { actor: caller, door, signal: control.signal })
      } catch (error) {
        // The actor has been removed, as the demo ones are when real ones are set up, or their token was revoked.
        if (name === 'actor.me' && isUnauthenticated(error) && actor === caller)
          [actor, whyOut] = [null, error]
        throw error
      } finally {
        going.delete(control)
      }
    },
    cancel(name) {
      for (const [control, called] of going) {
        if (called === name) control.abort(new Refusal('invalid', 'You cancelled it.'))
      }
    },
    connection: () => service.connection(),
    connect: async (server) => (actor = await service.connect(server, door, actor)),
    async disconnect() {
      await service.disconnect(door)
      actor = await signInHere()
    },
    async switchTo(credentials) {
      if (actor) return (actor = await service.switchActor({ actor, door }, credentials))
      const arrived = await service.signIn(credentials)
      await service.recordPresence({ actor: arrived, door }, 'signIn')
      return (actor = arrived)
    },
    async leave(how) {
      whyOut = null
      const leaving = actor
      // First, so that a store that can't be written never leaves the window open.
      actor = null
      await service.forgetTeamToken()
      if (leaving) await service.recordPresence({ actor: leaving, door }, how)
    },
  }
}
