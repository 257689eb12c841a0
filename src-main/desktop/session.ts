import type { Actor } from '../core/actor.ts'
import { Refusal } from '../core/refusal.ts'
import type { Service } from '../service/service.ts'
import type { Input, Output, UseCaseName } from '../service/use-cases.ts'

export interface Session {
  call<Name extends UseCaseName>(name: Name, input: Input<Name>): Promise<Output<Name>>
  switchTo(credentials: { actor: string; passphrase?: string }): Promise<Actor>
}

const isUnauthenticated = (error: unknown) => error instanceof Refusal && error.code === 'unauthenticated'

/** Holds who is at the window, so that the page never gets to say. */
export async function openSession(service: Service): Promise<Session> {
  const door = 'desktop'
  let actor = await service
    .signIn({ token: process.env.COUNTERSIGN_TOKEN || undefined }, door)
    .catch((error: unknown) => {
      if (isUnauthenticated(error)) return null
      throw error
    })

  return {
    async call<Name extends UseCaseName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
      const caller = actor
      if (!caller) throw new Refusal('unauthenticated', 'Sign in to go on.')
      try {
        return await service.call(name, input, { actor: caller, door })
      } catch (error) {
        // The actor has been removed, as the demo ones are when real ones are set up.
        if (name === 'actor.me' && isUnauthenticated(error) && actor === caller) actor = null
        throw error
      }
    },
    async switchTo(credentials) {
      actor = await (actor
        ? service.switchActor({ actor, door }, credentials)
        : service.signIn(credentials, door))
      return actor
    },
  }
}
