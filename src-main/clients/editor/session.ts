import type { Actor } from '../../core/actor.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Service } from '../../host/service.ts'
import type { Call, Input, Output, UseCaseName } from '../../host/use-cases.ts'

export type Credentials = Parameters<Service['signIn']>[0]

const door = 'editor'

/** Holds who is at the editor, so that no request gets to say. */
export class Session {
  readonly service: Service
  readonly #credentials: Credentials
  #actor: Actor | null = null

  /** `credentials` are those that the host was started with. */
  constructor(service: Service, credentials: Credentials) {
    this.service = service
    this.#credentials = credentials
  }

  get actor(): Actor | null {
    return this.#actor
  }

  caller(signal?: AbortSignal): Call {
    return async <Name extends UseCaseName>(name: Name, input: Input<Name>): Promise<Output<Name>> => {
      const actor = await this.#signedIn()
      try {
        return await this.service.call(name, input, { actor, door, ...(signal && { signal }) })
      } catch (error) {
        // The actor was removed, their token was revoked, or this computer has another gate now.
        if (error instanceof Refusal && error.code === 'unauthenticated' && this.#actor === actor)
          this.#actor = null
        throw error
      }
    }
  }

  /** Another process may have connected this computer to a team's server, or disconnected it. */
  async connection() {
    const { server } = await this.service.connection()
    if (this.#actor?.server !== server?.url) this.#actor = null
    return server
  }

  async lend(lent: Parameters<Service['lend']>[0]): Promise<void> {
    await this.service.lend(lent)
    // Another token may be another actor's.
    if (this.#actor?.server) this.#actor = null
  }

  async switchTo(credentials: Credentials): Promise<void> {
    const from = await this.#signedIn().catch(() => null)
    if (from) return void (this.#actor = await this.service.switchActor({ actor: from, door }, credentials))
    const actor = await this.service.signIn(credentials)
    await this.service.recordPresence({ actor, door }, 'signIn')
    this.#actor = actor
  }

  async connect(server: { url: string; token: string }): Promise<void> {
    this.#actor = await this.service.connect(server, door, await this.#signedIn().catch(() => null))
  }

  async disconnect(): Promise<void> {
    await this.service.disconnect(door)
    this.#actor = null
  }

  async #signedIn(): Promise<Actor> {
    if (this.#actor) return this.#actor
    const actor = await this.service.signIn(this.#credentials)
    // Each read would be refused and logged, which would set off the editor's next read.
    if (actor.role === 'agent')
      throw new Refusal('unauthenticated', "That token is an agent's. Sign in as a person.")
    return (this.#actor ??= actor)
  }
}
