import { z } from 'zod'
import type { Actor, Door } from '../core/actor.ts'
import { Refusal, type RefusalCode } from '../core/refusal.ts'
import { whyNot } from '../core/roles.ts'
import { folderCache } from '../project/cache.ts'
import { openStore, type Store } from '../store/store.ts'
import { EventBus } from './event-bus.ts'
import type { ServiceEvent } from './events.ts'
import { type Credentials, currentActor, ensureActors, signIn } from './gate/identity.ts'
import { cacheFolder, defaultHome } from './home.ts'
import { type Keychain, Keys } from './keys.ts'
import { type Caller, parseInput, type UseCase } from './use-case.ts'
import { type Input, type Output, type UseCaseName, useCases } from './use-cases.ts'
import type { ModelOverride, WorkstationContext } from './workstation/context.ts'
import { maskText } from './masking.ts'
import { recoverFromCrash } from './workstation/recovery.ts'
import type { ActiveRun } from './workstation/runs/active-run.ts'

export interface ServiceOptions {
  home?: string | undefined
  keychain?: Keychain
  model?: ModelOverride
  /** Makes this a team's server, with its state in PostgreSQL. */
  databaseUrl?: string | undefined
}

/** Refusals that tell an auditor something. Typos and unknown ids do not. */
const LOGGED_REFUSALS: RefusalCode[] = ['forbidden', 'conflict', 'unavailable']

/** The one way in, for every door: each call has its actor re-read, its role checked and its input parsed. */
export class Service {
  readonly home: string
  readonly #store: Store
  readonly #options: ServiceOptions
  readonly #events: EventBus
  readonly #keys: Keys
  readonly #runs = new Map<string, ActiveRun>()
  readonly #calls = new Set<Promise<unknown>>()
  readonly #closing = new AbortController()

  private constructor(home: string, store: Store, options: ServiceOptions) {
    this.home = home
    this.#store = store
    this.#options = options
    this.#events = new EventBus(() => store.headSeq())
    this.#keys = new Keys(home, options.keychain)
  }

  static async open(options: ServiceOptions = {}): Promise<Service> {
    const home = options.home ?? defaultHome()
    const store = await openStore({ home, databaseUrl: options.databaseUrl })
    try {
      const service = new Service(home, store, options)
      await ensureActors(store, service.#team)
      await recoverFromCrash(store, home, (caller) => service.#contextFor(caller))
      return service
    } catch (error) {
      await store.close()
      throw error
    }
  }

  get #team(): boolean {
    return this.#options.databaseUrl !== undefined
  }

  signIn(credentials: Credentials, _door: Door): Promise<Actor> {
    return signIn(this.#store, credentials)
  }

  /** Signs in as someone else, and logs who it was before. */
  async switchActor(from: Caller, credentials: Credentials): Promise<Actor> {
    const actor = await this.#loggingRefusal('actor.switch', from, () => this.signIn(credentials, from.door))
    await this.#contextFor({ actor, door: from.door }).record({
      action: 'actor.switched',
      summary: `Switched from ${from.actor.name} to ${actor.name}`,
      data: { from: from.actor.id, to: actor.id },
    })
    return actor
  }

  call<Name extends UseCaseName>(name: Name, input: Input<Name>, caller: Caller): Promise<Output<Name>> {
    const answer = currentActor(this.#store, caller.actor).then((actor) =>
      this.#loggingRefusal(
        name,
        { ...caller, actor },
        () => this.#dispatch(name, input, { ...caller, actor }),
        input,
      ),
    )
    const settled = answer.catch(() => undefined).finally(() => this.#calls.delete(settled))
    this.#calls.add(settled)
    return answer as Promise<Output<Name>>
  }

  subscribe(listener: (event: ServiceEvent) => void): () => void {
    return this.#events.subscribe(listener)
  }

  /** Stops running work, and waits until it has recorded how it ended. */
  async close(): Promise<void> {
    this.#closing.abort(new Refusal('unavailable', 'Countersign was closed.'))
    await Promise.all(this.#calls)
    await Promise.allSettled(this.#runs.values().map((run) => run.ended))
    this.#events.close()
    await this.#store.close()
  }

  async #dispatch(name: UseCaseName, input: unknown, caller: Caller): Promise<unknown> {
    if (!Object.hasOwn(useCases, name)) throw new Refusal('not_found', `There is no use case "${name}".`)
    const useCase = useCases[name] as UseCase<z.ZodType, unknown, WorkstationContext>
    const forbidden = whyNot(caller.actor, useCase.needs)
    if (forbidden) throw new Refusal('forbidden', forbidden)
    return useCase.handler(parseInput(useCase.input, input), this.#contextFor(caller))
  }

  async #loggingRefusal<T>(
    useCase: string,
    caller: Caller,
    work: () => Promise<T>,
    input?: unknown,
  ): Promise<T> {
    try {
      return await work()
    } catch (error) {
      const failedSwitch = useCase === 'actor.switch'
      if (error instanceof Refusal && (failedSwitch || LOGGED_REFUSALS.includes(error.code))) {
        const context = this.#contextFor(caller)
        const changeId = changeNamedIn(useCase, input)
        const change = changeId ? await context.gate('change.show', { id: changeId }).catch(() => null) : null
        await context.record({
          action: 'action.refused',
          summary: `Refused ${useCase}: ${await maskText(this.home, error.message)}`,
          changeId: change?.id ?? null,
          projectId: change?.project?.id ?? null,
          data: { useCase, code: error.code },
        })
      }
      throw error
    }
  }

  #contextFor(caller: Caller): WorkstationContext {
    const write: WorkstationContext['write'] = async (work) => {
      const result = await this.#store.write(caller, work)
      void this.#events.look()
      return result
    }
    return {
      ...caller,
      home: this.home,
      store: this.#store,
      team: this.#team,
      write,
      record: (event) => write((tx) => tx.record(event)),
      emit: (event) => this.#events.emit(event),
      gate: async (name, input) => {
        // Work can outlast a role, so it is read again each time.
        const actor = name === 'gate.settle' ? caller.actor : await currentActor(this.#store, caller.actor)
        return this.#dispatch(name, input, { ...caller, actor }) as never
      },
      report: (event, work) =>
        write(async (tx) => {
          await work?.(tx.db)
          await tx.record(event)
        }),
      keys: this.#keys,
      cache: folderCache(cacheFolder(this.home)),
      modelOverride: this.#options.model ?? {},
      runs: this.#runs,
      closing: this.#closing.signal,
    }
  }
}

const namesChange = z.union([
  z.object({ id: z.string() }).transform(({ id }) => id),
  z.object({ changes: z.tuple([z.object({ id: z.string() })]) }).transform(({ changes }) => changes[0].id),
])

/** So that a refusal shows in the timeline of the change that it was about. */
function changeNamedIn(useCase: string, input: unknown): string | undefined {
  return /^(change|gate)\./.test(useCase) ? namesChange.safeParse(input).data : undefined
}

export const openService = (options?: ServiceOptions): Promise<Service> => Service.open(options)
