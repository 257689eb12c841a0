import type { Actor } from '../core/actor.ts'
import { may, whyNot } from '../core/approvals/roles.ts'
import { Refusal } from '../core/refusal.ts'
import { currentActor } from '../gate/identity.ts'
import { callTeam } from '../team/call-team.ts'
import { type Caller, parseInput } from '../use-case/use-case.ts'
import { refuseBrokenText } from '../use-case/whole-text.ts'
import type { ReportedEvent, WorkstationContext } from '../workstation/context.ts'
import type { EventBus } from './event-bus.ts'
import { refuseAfterLoss } from './lost-history.ts'
import { isWorthLogging, logRefusal } from './refusal-log.ts'
import { sharedUseCases, type UseCaseName, useCaseNamed } from './use-cases.ts'

/** What a call finds in the service at the moment that it begins. */
export type HostDependencies = Omit<
  WorkstationContext,
  keyof Caller | 'write' | 'record' | 'emit' | 'subscribe' | 'gate' | 'report'
> & { events: EventBus }

/** An actor from one gate means nothing to another, though their ids may be the same. */
function requireSameGate({ link }: HostDependencies, { server }: Actor): void {
  if (server !== link?.url)
    throw new Refusal('unauthenticated', "The connection to a team's server has changed. Sign in again.")
}

async function withCurrentRole(dependencies: HostDependencies, caller: Caller): Promise<Caller> {
  const { link, store } = dependencies
  return { ...caller, actor: await (link ? link.actor() : currentActor(store, caller.actor)) }
}

async function runHere(
  dependencies: HostDependencies,
  name: UseCaseName,
  input: unknown,
  caller: Caller,
): Promise<unknown> {
  const useCase = await useCaseNamed(name)
  const { needs = useCase.needs, refusal } = (dependencies.link && useCase.connected) || {}
  const forbidden = whyNot(caller.actor, needs)
  if (forbidden) throw new Refusal('forbidden', forbidden)
  if (refusal) throw new Refusal('conflict', refusal)
  return useCase.handler(parseInput(useCase.input, input, caller.door), contextFor(dependencies, caller))
}

/** Whether the team's log took the event. It takes none while it is away, and none on an agent's word. */
async function reportedToTeam({ link }: HostDependencies, { actor }: Caller, event: ReportedEvent) {
  if (!link || actor.server !== link.url || link.state !== 'connected' || !may(actor.role, 'read'))
    return false
  return link.call('audit.record', { event }).then(
    () => true,
    (error: unknown) => (error instanceof Refusal ? false : Promise.reject(error)),
  )
}

export function contextFor(dependencies: HostDependencies, caller: Caller): WorkstationContext {
  const { events, ...parts } = dependencies
  const write: WorkstationContext['write'] = async (work) => {
    const result = await dependencies.store.write(caller, work)
    void events.look()
    return result
  }
  const context: WorkstationContext = {
    ...parts,
    ...caller,
    signal: caller.signal ? AbortSignal.any([caller.signal, dependencies.closing]) : dependencies.closing,
    write,
    record: (event) => write((tx) => tx.record(event)),
    emit: (event) => events.emit(event),
    subscribe: (listener) => events.subscribe(listener),
    async gate(name, input) {
      requireSameGate(dependencies, caller.actor)
      if (dependencies.link)
        return callTeam(dependencies.link, name, await useCaseNamed(name), input, context) as never
      // Work can outlast a role, so it is read again each time.
      const now = name === 'gate.settle' ? caller : await withCurrentRole(dependencies, caller)
      return runHere(dependencies, name, input, now) as never
    },
    async report(event, work) {
      const logged = await reportedToTeam(dependencies, caller, event)
      if (logged && !work) return
      await write(async (tx) => {
        await work?.(tx.db)
        if (!logged) await tx.record(event)
      })
    },
  }
  return context
}

/** Re-reads the actor, checks the role, parses the input and runs the use case, here or on the team's server. */
export async function dispatch(
  dependencies: HostDependencies,
  name: UseCaseName,
  input: unknown,
  given: Caller,
) {
  requireSameGate(dependencies, given.actor)
  refuseBrokenText(input)
  await refuseAfterLoss(dependencies.store, name)
  const { link } = dependencies
  if (link && Object.hasOwn(sharedUseCases, name))
    return callTeam(link, name, await useCaseNamed(name), input, contextFor(dependencies, given))
  const caller = await withCurrentRole(dependencies, given)
  try {
    return await runHere(dependencies, name, input, caller)
  } catch (error) {
    if (!isWorthLogging(error)) throw error
    const { needs, attempt } = await useCaseNamed(name)
    // A window reads again after every event, so logging each read that an outage fails would never end.
    const failedRead = error.code === 'unavailable' && needs === 'read'
    if (!failedRead) await logRefusal(contextFor(dependencies, caller), { name, attempt }, input, error)
    throw error
  }
}
