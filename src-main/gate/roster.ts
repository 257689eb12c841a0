// Every change to who exists, and with which tokens, each with its event.
import { randomBytes } from 'node:crypto'
import type { Actor } from '../core/actor.ts'
import { roleLabels } from '../core/approvals/roles.ts'
import { sha256 } from '../core/bytes.ts'
import { Refusal } from '../core/refusal.ts'
import { findAccount, insertActor, listActors, removeActor } from '../store/gate/actors.ts'
import { insertToken, listTokens, markRevoked, type TokenRecord } from '../store/gate/tokens.ts'
import type { Transaction } from '../store/store.ts'
import { now, record } from './record.ts'

export function actorAmong(actors: Actor[], id: string): Actor {
  const actor = actors.find((other) => other.id === id)
  if (actor) return actor
  throw new Refusal(
    'not_found',
    `There is no actor "${id}". The actors are ${actors.map((other) => other.id).join(', ')}.`,
  )
}

export async function enrol(tx: Transaction, actor: Actor, passphraseHash: string | null): Promise<Actor> {
  const taken = await findAccount(tx.db, actor.id)
  if (taken) {
    const whose = taken.removed ? 'belonged to an actor who was removed' : 'is taken'
    throw new Refusal('conflict', `The id "${actor.id}" ${whose}. Choose another.`)
  }
  await insertActor(tx.db, actor, passphraseHash, now())
  await record(tx, 'actor.added', `Added ${actor.id} as ${roleLabels[actor.role]}`, { ...actor })
  return actor
}

/** An agent made under demo identity is a demo actor itself, and retires with the others. */
export function enrolAgent(
  tx: Transaction,
  { id, name }: Pick<Actor, 'id' | 'name'>,
  owner: Actor,
  by: Actor,
): Promise<Actor> {
  if (owner.role === 'agent')
    throw new Refusal('invalid', `An agent's owner is a person, and ${owner.id} is an agent.`)
  return enrol(tx, { id, name, role: 'agent', demo: by.demo || owner.demo, owner: owner.id }, null)
}

export async function issueToken(tx: Transaction, holder: Actor, label: string, by: Actor) {
  const token = `cs_${randomBytes(32).toString('base64url')}`
  const id = randomBytes(6).toString('hex')
  const issued: TokenRecord = {
    id,
    for: holder.id,
    label,
    createdBy: by.id,
    createdAt: now(),
    revokedAt: null,
  }
  await insertToken(tx.db, issued, sha256(token))
  await record(tx, 'token.created', `Created a token for ${holder.id}`, {
    tokenId: id,
    for: holder.id,
    role: holder.role,
    label,
  })
  return { token, ...issued, role: holder.role }
}

export async function revoke(tx: Transaction, token: TokenRecord): Promise<TokenRecord> {
  if (token.revokedAt !== null) return token
  const revokedAt = now()
  await markRevoked(tx.db, token.id, revokedAt)
  await record(tx, 'token.revoked', `Revoked a token of ${token.for}`, { tokenId: token.id, for: token.for })
  return { ...token, revokedAt }
}

/** Removes these actors, the agents that they own, and the tokens of them all. */
export async function removeWithAgents(tx: Transaction, ids: string[], reason: string): Promise<void> {
  const tokens = await listTokens(tx.db)
  for (const actor of await listActors(tx.db)) {
    if (!ids.some((id) => id === actor.id || id === actor.owner)) continue
    for (const token of tokens) if (token.for === actor.id) await revoke(tx, token)
    await removeActor(tx.db, actor, now())
    await record(tx, 'actor.removed', `Removed ${actor.id}`, { ...actor, reason })
  }
}

/** Anyone could act as the demo admin, so no token from that time survives either. */
export async function retireDemoActors(tx: Transaction): Promise<void> {
  const ids = (await listActors(tx.db)).flatMap(({ id, demo }) => (demo ? [id] : []))
  if (ids.length === 0) return
  await removeWithAgents(tx, ids, 'A real admin was set up.')
  for (const token of await listTokens(tx.db)) await revoke(tx, token)
}
