import type { Actor } from '../../core/actor.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Credentials } from '../../gate/identity.ts'
import type { Service } from '../../host/service.ts'

const DEMO_AGENT = { id: 'mcp', name: 'MCP agent', role: 'agent' } as const

const needsAgent = (cause: string) =>
  new Refusal(
    'unauthenticated',
    `MCP acts only as an agent, and ${cause}. Put an agent's token in COUNTERSIGN_TOKEN; an Admin makes one with "countersign token create --for agent".`,
  )

async function demoAgent(service: Service): Promise<Credentials> {
  const admin = await service.signIn({}).catch(() => null)
  if (!admin?.demo || admin.server) throw needsAgent('it was given no agent to sign in as')
  const caller = { actor: admin, door: 'mcp' } as const
  const exists = async () =>
    (await service.call('actor.list', {}, caller)).some(({ id }) => id === DEMO_AGENT.id)
  if (!(await exists())) {
    await service.call('actor.add', DEMO_AGENT, caller).catch(async (error: unknown) => {
      // Two clients may start at once.
      if (!(await exists())) throw error
    })
  }
  return { actor: DEMO_AGENT.id }
}

/** Gives the way to sign in for each call, so that a revoked token stops working at once. */
export async function agentSignIn(service: Service, given: Credentials): Promise<() => Promise<Actor>> {
  const named = given.token || given.actor ? await service.signIn(given) : null
  const credentials = named?.role === 'agent' ? given : await demoAgent(service)
  async function signIn() {
    const actor = await service.signIn(credentials)
    if (actor.role !== 'agent') throw needsAgent(`${actor.id} is a person`)
    return actor
  }
  await signIn()
  return signIn
}
