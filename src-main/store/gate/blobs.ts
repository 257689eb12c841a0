import { sha256 } from '../../core/bytes.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Db } from '../schema.ts'

/** Stores the bytes once, however many revisions hold them, and gives their hash. */
export async function putBlob(db: Db, bytes: Uint8Array): Promise<string> {
  const hash = sha256(bytes)
  await db
    .insertInto('blobs')
    .values({ hash, bytes })
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  return hash
}

export async function readBlobs(db: Db, hashes: (string | null)[]): Promise<(hash: string) => Uint8Array> {
  const wanted = [...new Set(hashes.filter((hash) => hash !== null))]
  const rows =
    wanted.length > 0 ? await db.selectFrom('blobs').selectAll().where('hash', 'in', wanted).execute() : []
  const byHash = new Map(rows.map(({ hash, bytes }) => [hash, bytes]))
  return (hash) => {
    const bytes = byHash.get(hash)
    if (bytes && sha256(bytes) === hash) return bytes
    throw new Refusal(
      'unavailable',
      `The store is damaged: content ${hash} is missing or altered. Restore it from a backup.`,
    )
  }
}
