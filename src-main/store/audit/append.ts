import type { NewEvent } from '../../core/audit-event.ts'
import {
  checkpointIsSigned,
  type Head,
  sealEvent,
  signCheckpoint,
  type SigningKey,
} from '../../core/chain.ts'
import type { Db } from '../schema.ts'
import type { Writer } from '../store.ts'
import { generationOf, headOf, lastCheckpoint } from './chain-rows.ts'
import type { KnownHead } from './known-heads.ts'

/** A checkpoint grows until it covers this many events, which keeps the signatures to verify few. */
const CHECKPOINT_SPAN = 500

/** Signs the events after `before`. Earlier ones are signed again only if this key had signed them as they are. */
async function checkpoint(db: Db, key: SigningKey, before: Head, head: Head): Promise<void> {
  const last = await lastCheckpoint(db)
  const grows =
    last?.key === key.publicKey &&
    last.seq === before.seq &&
    last.hash === before.hash &&
    head.seq - last.from < CHECKPOINT_SPAN &&
    checkpointIsSigned(last)
  const signed = signCheckpoint(key, grows ? last.from : before.seq + 1, head)
  if (grows) await db.deleteFrom('audit_checkpoints').where('seq', '=', last.seq).execute()
  await db
    .insertInto('audit_checkpoints')
    .values(signed)
    // One is there already only if the log's tail was cut, and then it is the proof.
    .onConflict((conflict) => conflict.doNothing())
    .execute()
}

/** Needs the write lock. */
export async function appendEvents(
  db: Db,
  key: SigningKey,
  { actor, door }: Writer,
  events: NewEvent[],
): Promise<KnownHead> {
  const at = new Date().toISOString()
  let head = await headOf(db)
  for (let start = 0; start < events.length; start += CHECKPOINT_SPAN) {
    const batch = events.slice(start, start + CHECKPOINT_SPAN)
    const before = head
    const rows = batch.map((event) => (head = sealEvent(head, event, { at, actor, door })))
    await db.insertInto('audit_events').values(rows).execute()
    await checkpoint(db, key, before, head)
  }
  return { generation: await generationOf(db), seq: head.seq, hash: head.hash }
}
