import type { Db } from '../schema.ts'

/** What is known of a token. The token itself is shown once, and never stored. */
export interface TokenRecord {
  id: string
  for: string
  label: string
  createdBy: string
  createdAt: string
  revokedAt: string | null
}

const records = (db: Db) =>
  db
    .selectFrom('tokens')
    .select([
      'id',
      'actor as for',
      'label',
      'created_by as createdBy',
      'created_at as createdAt',
      'revoked_at as revokedAt',
    ])

export const listTokens = (db: Db): Promise<TokenRecord[]> =>
  records(db).orderBy('created_at').orderBy('id').execute()

export const findToken = (db: Db, hash: string): Promise<TokenRecord | undefined> =>
  records(db).where('hash', '=', hash).executeTakeFirst()

export const tokenIsValid = async (db: Db, id: string): Promise<boolean> =>
  (await records(db).where('id', '=', id).executeTakeFirst())?.revokedAt === null

export async function insertToken(db: Db, token: TokenRecord, hash: string): Promise<void> {
  const { id, label, createdBy, createdAt } = token
  await db
    .insertInto('tokens')
    .values({ id, hash, actor: token.for, label, created_by: createdBy, created_at: createdAt })
    .execute()
}

export async function markRevoked(db: Db, id: string, at: string): Promise<void> {
  await db.updateTable('tokens').set({ revoked_at: at }).where('id', '=', id).execute()
}
