import type { Actor, Door } from '../core/actor.ts'
import { whyNot } from '../core/approvals/roles.ts'
import { Refusal } from '../core/refusal.ts'
import { type Credentials, currentActor, ensureActors, identityOf, signIn } from '../gate/identity.ts'
import { folderCache } from '../platform/cache.ts'
import { explainFailure } from '../platform/explain-failure.ts'
import { cacheFolder, defaultHome } from '../platform/home.ts'
import { type Keychain, Keys } from '../secrets/keys.ts'
import { listActors } from '../store/gate/actors.ts'
import { openStore, type Store, type StoreOptions } from '../store/store.ts'
import { Connection } from '../team/connection.ts'
import type { ServiceEvent } from '../use-case/events.ts'
import type { Caller } from '../use-case/use-case.ts'
import type { ModelOverride } from '../workstation/context.ts'
import { FollowUpQueue } from '../workstation/follow-ups/queue.ts'
import { Jobs } from '../workstation/jobs/jobs.ts'
import { liveJobs } from '../workstation/jobs/live.ts'
import type { PlanQueue } from '../workstation/plans/queue.ts'
import { recoverFromCrash } from '../workstation/recovery.ts'
import { endInterruptedRuns } from '../workstation/runs/interrupted.ts'
import { contextFor, dispatch, type HostDependencies } from './dispatch.ts'
import { EventBus } from './event-bus.ts'
import { followJobs } from './follow-jobs.ts'
import { logRefusal } from './refusal-log.ts'
import { type Call, type Input, type Output, type UseCaseName, useCaseNamed } from './use-cases.ts'

export interface ServiceOptions extends Omit<StoreOptions, 'home'> {
  home?: string | undefined
  keychain?: Keychain
  model?: ModelOverride
  /** Keys that the door keeps itself, by the names of their slots. */
  keys?: ReadonlyMap<string, string>
  /** Queues plans for workers, in place of making them in this process. */
  redisUrl?: string | undefined
  /** Uses its own store even if this computer is connected to a team's server, as it does with `databaseUrl`. */
  serving?: boolean
}

const presence = { signIn: 'signed in', signOut: 'signed out', lock: 'locked the window' }

/** The one way in, for every door. */
export class Service {
  readonly home: string
  /** What a crash had left open, and how it was ended when this service opened. A door tells the user. */
  recovered: string[] = []
  readonly #store: Store
  readonly #connection: Connection
  readonly #mayConnect: boolean
  readonly #parts: Omit<HostDependencies, 'link' | 'plans'>
  readonly #calls = new Set<Promise<unknown>>()
  readonly #closing = new AbortController()
  #plans: PlanQueue | null = null

  private constructor(home: string, store: Store, options: ServiceOptions) {
    const events = new EventBus(() => store.headSeq())
    const keys = new Keys(home, options.keychain)
    keys.lend(options.keys ?? new Map())
    this.home = home
    this.#mayConnect = !options.serving && options.databaseUrl === undefined
    this.#store = store
    this.#parts = {
      home,
      store,
      events,
      keys,
      team: options.databaseUrl !== undefined,
      cache: folderCache(cacheFolder(home)),
      modelOverride: options.model ?? {},
      runs: new Map(),
      jobs: new Jobs(() => endInterruptedRuns(store, home, (its) => contextFor(this.#dependencies, its))),
      followUps: new FollowUpQueue(),
      closing: this.#closing.signal,
    }
    this.#connection = new Connection({
      store,
      keys,
      onChange: () => events.emit({ type: 'changed' }),
      onReturn: () => void this.#awaitedAtClose(this.#recover()).catch(console.error),
    })
  }

  static async open(options: ServiceOptions = {}): Promise<Service> {
    const home = options.home ?? defaultHome()
    const { databaseUrl, mustExist, mayBlock, redisUrl } = options
    const store = await openStore({ home, databaseUrl, mustExist, mayBlock })
    try {
      const service = new Service(home, store, options)
      await ensureActors(store, service.#parts.team)
      if (service.#mayConnect) await service.#connection.restore()
      service.recovered = await service.#recover()
      if (redisUrl)
        service.#plans = await (await import('../workstation/plans/queue.ts')).openPlanQueue(redisUrl)
      return service
    } catch (error) {
      await store.close()
      throw error
    }
  }

  get #dependencies(): HostDependencies {
    return { ...this.#parts, link: this.#connection.link, plans: this.#plans }
  }

  /** Connected to a team's server, the actor is always the owner of the connection's token. */
  async signIn(credentials: Credentials): Promise<Actor> {
    const { link } = this.#connection
    if (!link) return signIn(this.#store, credentials)
    const { actor } = await link.whoAmI()
    if ((credentials.actor ?? actor.id) === actor.id) return actor
    const next = `To act as ${credentials.actor}, connect with that actor's token.`
    throw new Refusal('unauthenticated', `This computer is connected to ${link.url} as ${actor.id}. ${next}`)
  }

  /** Signs in as someone else, and logs who it was before. */
  async switchActor(from: Caller, credentials: Credentials): Promise<Actor> {
    const actor = await this.signIn(credentials).catch(async (error: unknown) => {
      if (error instanceof Refusal)
        await logRefusal(
          contextFor(this.#dependencies, from),
          { name: 'actor.switch', attempt: 'switch actor' },
          null,
          error,
        )
      throw error
    })
    await contextFor(this.#dependencies, { actor, door: from.door }).record({
      action: 'actor.switched',
      summary: `Switched from ${from.actor.name} to ${actor.name}`,
      data: { from: from.actor.id, to: actor.id },
    })
    return actor
  }

  /** Logs that someone has come to a window that nobody was at, or has left it. */
  async recordPresence(caller: Caller, deed: keyof typeof presence): Promise<void> {
    const { id, name } = caller.actor
    await contextFor(this.#dependencies, caller).record({
      action: 'actor.switched',
      summary: `${name} ${presence[deed]}`,
      data: deed === 'signIn' ? { from: null, to: id } : { from: id, to: null },
    })
  }

  call<Name extends UseCaseName>(name: Name, input: Input<Name>, caller: Caller): Promise<Output<Name>> {
    const answer = dispatch(this.#dependencies, name, input, caller).catch(async (error: unknown) => {
      // A server's callers are not told its paths, so that door has words of its own.
      if (caller.door === 'http') throw error
      const useCase = await useCaseNamed(name).catch(() => null)
      throw explainFailure(error, useCase?.attempt ?? 'load its own code', this.home)
    })
    return this.#awaitedAtClose(answer) as Promise<Output<Name>>
  }

  subscribe(listener: (event: ServiceEvent) => void): () => void {
    this.#connection.follow()
    return this.#parts.events.subscribe(listener)
  }

  /** Tells of other processes' runs and mutants, as `subscribe` does of this one's, and of every job. */
  follow(call: Call, listener: (event: ServiceEvent) => void): () => void {
    const stop = new AbortController()
    const signal = AbortSignal.any([stop.signal, this.#closing.signal])
    void this.#awaitedAtClose(followJobs(() => liveJobs(this.#store.db, this.home), call, listener, signal))
    return () => stop.abort()
  }

  /** Another gate is another policy, so where real actors are set up here, the first connection takes an Admin. */
  async connect(server: { url: string; token: string }, door: Door, from: Actor | null): Promise<Actor> {
    if (!this.#connection.link && identityOf(await listActors(this.#store.db)) === 'real') {
      if (!from || whyNot(await currentActor(this.#store, from), 'administer'))
        throw new Refusal('forbidden', "Only an Admin of this computer may connect it to a team's server.")
    }
    return this.#connection.connect(server, door)
  }

  disconnect(door: Door): Promise<void> {
    return this.#connection.disconnect(door)
  }

  forgetTeamToken(): Promise<void> {
    return this.#connection.signOut()
  }

  /** Needs no actor, since without the server there may be none. */
  async connection() {
    if (this.#mayConnect) await this.#connection.restore()
    return this.#connection.status()
  }

  /** Replaces the model and the keys that it was opened with. A run that has begun keeps its model. */
  async lend({ model, keys }: Required<Pick<ServiceOptions, 'model' | 'keys'>>): Promise<void> {
    this.#parts.modelOverride = model
    this.#parts.keys.lend(keys)
    if (this.#mayConnect) await this.#connection.restore({ anew: true })
    this.#parts.events.emit({ type: 'changed' })
  }

  async createFirstAdmin(admin: { id: string; name?: string | undefined }) {
    const { createFirstAdmin } = await import('../gate/actors.ts')
    return createFirstAdmin(this.#store, admin)
  }

  /** Throws if the store can't be read. */
  async checkHealth(): Promise<void> {
    await this.#store.headSeq()
  }

  /** Makes queued plans, each in the name of whoever asked for it. */
  async startWorker(redisUrl: string, concurrency: number): Promise<{ close(): Promise<void> }> {
    const { startPlanWorker } = await import('../workstation/plans/queue.ts')
    const { makePlan } = await import('../workstation/plans/job.ts')
    return startPlanWorker(redisUrl, concurrency, (job) =>
      makePlan(job, contextFor(this.#dependencies, job.caller)),
    )
  }

  /** Stops running work, and waits until it has recorded how it ended. */
  async close(): Promise<void> {
    this.#closing.abort(new Refusal('unavailable', 'Countersign was closed.'))
    this.#connection.close()
    await Promise.all(this.#calls)
    await Promise.allSettled(this.#parts.runs.values().map((run) => run.ended))
    await this.#parts.followUps.idle()
    await this.#parts.jobs.idle()
    this.#parts.events.close()
    await this.#plans?.close()
    await this.#store.close()
  }

  #recover(): Promise<string[]> {
    return recoverFromCrash(this.#store, this.home, (caller) => contextFor(this.#dependencies, caller))
  }

  #awaitedAtClose<T>(work: Promise<T>): Promise<T> {
    const settled = work.catch(() => undefined).finally(() => this.#calls.delete(settled))
    this.#calls.add(settled)
    return work
  }
}

export const openService = (options?: ServiceOptions): Promise<Service> => Service.open(options)
