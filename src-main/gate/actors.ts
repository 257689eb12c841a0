import { z } from 'zod'
import { roles, type Actor, type Permission } from '../core/actor.ts'
import { permissions, roleLabels, whyNot } from '../core/approvals/roles.ts'
import { Refusal } from '../core/refusal.ts'
import { listActors, updateActor } from '../store/gate/actors.ts'
import type { Store } from '../store/store.ts'
import { gateUseCase, parseInput } from '../use-case/use-case.ts'
import { identityOf } from './identity.ts'
import { actorId, key, line } from './inputs.ts'
import { hashPassphrase, newPassphrase } from './passphrase.ts'
import { reconsiderOpenChanges } from './reconsider.ts'
import { record } from './record.ts'
import { actorAmong, removeWithAgents, enrol, enrolAgent, issueToken, retireDemoActors } from './roster.ts'

const name = line(200).min(1)

function requireAnotherAdmin(actors: Actor[], { id, role }: Actor): void {
  if (role !== 'admin' || actors.some((other) => other.role === 'admin' && other.id !== id)) return
  throw new Refusal('conflict', `${id} is the last Admin. Make someone else an Admin first.`)
}

export const whoAmI = gateUseCase({
  summary: 'Show who the caller is, and why each thing that they may not do is refused.',
  attempt: 'show who is signed in',
  needs: 'read_own',
  input: z.object({}),
  async handler(_, { actor: { tokenId: _tokenId, ...actor }, store, team }) {
    const refusals = Object.fromEntries(
      permissions.map((permission) => [permission, whyNot(actor, permission)]),
    )
    return {
      actor,
      refusals: refusals as Record<Permission, string | null>,
      identity: identityOf(await listActors(store.db)),
      team,
    }
  },
})

export const showActors = gateUseCase({
  summary: 'List the actors and their roles.',
  attempt: 'list the actors',
  needs: 'read',
  input: z.object({}),
  handler: (_, { store }) => listActors(store.db),
})

export const addActor = gateUseCase({
  summary:
    'Add a person with a passphrase, or an agent with an owner. The first real Admin retires the demo actors.',
  attempt: 'add an actor',
  needs: 'administer',
  input: z.object({
    id: actorId,
    name: name.optional(),
    role: z.enum(roles),
    passphrase: newPassphrase.optional(),
    owner: key.optional(),
  }),
  async handler({ id, name = id, role, passphrase, owner }, { actor, write, team }) {
    if (role === 'agent') {
      return write(async (tx) =>
        enrolAgent(tx, { id, name }, actorAmong(await listActors(tx.db), owner ?? actor.id), actor),
      )
    }
    // On a team's server, people sign in with tokens.
    if (!passphrase && !team)
      throw new Refusal('invalid', `${id} needs a passphrase, of at least 8 characters.`)
    const hash = passphrase ? await hashPassphrase(passphrase) : null
    return write(async (tx) => {
      if (role === 'admin') await retireDemoActors(tx)
      const added = await enrol(tx, { id, name, role, demo: false, owner: null }, hash)
      if (role === 'admin') await reconsiderOpenChanges(tx, team, 'roles')
      return added
    })
  },
})

export const editActor = gateUseCase({
  summary: "Change an actor's name, role or passphrase. Approvals from one who loses the role stop counting.",
  attempt: 'edit an actor',
  needs: 'administer',
  input: z.object({
    id: key,
    name: name.optional(),
    role: z.enum(roles).optional(),
    passphrase: newPassphrase.optional(),
  }),
  async handler({ id, name, role, passphrase }, { write, team }) {
    const hash = passphrase && (await hashPassphrase(passphrase))
    return write(async (tx) => {
      const actors = await listActors(tx.db)
      const before = actorAmong(actors, id)
      const actor = { ...before, name: name ?? before.name, role: role ?? before.role }
      if ((actor.role === 'agent') !== (before.role === 'agent')) {
        throw new Refusal(
          'invalid',
          "A person can't become an agent, nor an agent a person. Add a new actor.",
        )
      }
      if (hash && (actor.demo || actor.role === 'agent')) {
        throw new Refusal(
          'invalid',
          'Demo actors and agents have no passphrase. Add a real actor, or create a token.',
        )
      }
      if (actor.role !== 'admin') requireAnotherAdmin(actors, before)

      await updateActor(tx.db, actor, hash)
      const summary =
        actor.role === before.role
          ? `Edited ${id}`
          : `Made ${id} ${roleLabels[actor.role]}, from ${roleLabels[before.role]}`
      await record(tx, 'actor.edited', summary, {
        ...actor,
        previousRole: before.role,
        passphraseChanged: hash !== undefined,
      })
      if (actor.role === 'admin' && !actor.demo) await retireDemoActors(tx)
      if (actor.role !== before.role) await reconsiderOpenChanges(tx, team, 'roles')
      return actor
    })
  },
})

export const removeActor = gateUseCase({
  summary: 'Remove an actor, with their agents and tokens. Their approvals of open changes stop counting.',
  attempt: 'remove an actor',
  needs: 'administer',
  input: z.object({ id: key }),
  handler: ({ id }, { write, team }) =>
    write(async (tx) => {
      const actors = await listActors(tx.db)
      const actor = actorAmong(actors, id)
      requireAnotherAdmin(actors, actor)
      await removeWithAgents(tx, [id], `An Admin removed ${id}.`)
      await reconsiderOpenChanges(tx, team, 'roles')
      return actor
    }),
})

const firstAdmin = z.object({ id: actorId, name: name.optional(), passphrase: newPassphrase.optional() })

/** For a team's new store, where nobody can sign in yet. Whoever runs it holds the database's credentials. */
export async function createFirstAdmin(
  store: Store,
  input: z.input<typeof firstAdmin>,
): Promise<{ actor: Actor; token: string }> {
  const { id, name = id, passphrase } = parseInput(firstAdmin, input)
  const actor: Actor = { id, name, role: 'admin', demo: false, owner: null }
  const hash = passphrase ? await hashPassphrase(passphrase) : null
  return store.write({ actor, door: 'cli' }, async (tx) => {
    if ((await listActors(tx.db)).length > 0) {
      throw new Refusal('conflict', 'This store already has an Admin, who can add more actors.')
    }
    await enrol(tx, actor, hash)
    return { actor, token: (await issueToken(tx, actor, 'First admin', actor)).token }
  })
}
