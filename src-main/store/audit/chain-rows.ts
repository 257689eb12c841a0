import { GENESIS, type Head } from '../../core/audit/chain.ts'
import type { Db } from '../schema.ts'

export async function headOf(db: Db): Promise<Head> {
  const last = db.selectFrom('audit_events').select(['seq', 'hash']).orderBy('seq', 'desc').limit(1)
  return (await last.executeTakeFirst()) ?? { seq: 0, hash: GENESIS }
}

export async function holdsHead(db: Db, { seq, hash }: Head): Promise<boolean> {
  const event = await db.selectFrom('audit_events').select('hash').where('seq', '=', seq).executeTakeFirst()
  return event?.hash === hash
}

/** How many resets came before this chain. Its first event says. */
export async function generationOf(db: Db): Promise<number> {
  const first = db.selectFrom('audit_events').select(['action', 'data']).where('seq', '=', 1)
  const event = await first.executeTakeFirst()
  // Not parsed, because a damaged log must still be written to and verified.
  return Number((event?.action === 'store.reset' && /"generation":(\d+)/.exec(event.data)?.[1]) || 0)
}

export const lastCheckpoint = (db: Db) =>
  db.selectFrom('audit_checkpoints').selectAll().orderBy('seq', 'desc').limit(1).executeTakeFirst()
