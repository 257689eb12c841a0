import type { Actor } from '../../core/actor.ts'
import type { Db } from '../schema.ts'
import type { GateTables } from './schema.ts'

export interface Account {
  actor: Actor
  passphraseHash: string | null
  removed: boolean
}

const toActor = ({ id, name, role, demo, owner }: GateTables['actors']): Actor => ({
  id,
  name,
  role,
  demo: demo === 1,
  owner,
})

/** Those who have not been removed, oldest first. */
export async function listActors(db: Db): Promise<Actor[]> {
  const rows = await db
    .selectFrom('actors')
    .selectAll()
    .where('removed_at', 'is', null)
    .orderBy('created_at')
    .orderBy('id')
    .execute()
  return rows.map(toActor)
}

export async function findAccount(db: Db, id: string): Promise<Account | null> {
  const row = await db.selectFrom('actors').selectAll().where('id', '=', id).executeTakeFirst()
  return row
    ? { actor: toActor(row), passphraseHash: row.passphrase_hash, removed: row.removed_at !== null }
    : null
}

export async function insertActor(
  db: Db,
  actor: Actor,
  passphraseHash: string | null,
  at: string,
): Promise<void> {
  const row = { ...actor, demo: actor.demo ? 1 : 0, passphrase_hash: passphraseHash, created_at: at } as const
  await db.insertInto('actors').values(row).execute()
}

export async function updateActor(db: Db, { id, name, role }: Actor, passphraseHash?: string): Promise<void> {
  await db
    .updateTable('actors')
    .set({ name, role, passphrase_hash: passphraseHash })
    .where('id', '=', id)
    .execute()
}

/** A real actor's row stays, so that its id never comes to mean someone else. A demo actor's id is set free. */
export async function removeActor(db: Db, { id, demo }: Actor, at: string): Promise<void> {
  if (demo) await db.deleteFrom('actors').where('id', '=', id).execute()
  else
    await db
      .updateTable('actors')
      .set({ removed_at: at, passphrase_hash: null })
      .where('id', '=', id)
      .execute()
}
