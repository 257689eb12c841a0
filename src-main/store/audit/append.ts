import type { NewEvent } from '../../core/audit/audit-event.ts'
import {
  type Checkpoint,
  checkpointIsSigned,
  type Head,
  sealEvent,
  signCheckpoint,
  type SigningKey,
} from '../../core/audit/chain.ts'
import type { Db } from '../schema.ts'
import type { Writer } from '../store.ts'
import { generationOf, headOf, lastCheckpoint } from './chain-rows.ts'
import { indexEvents } from './indexes.ts'
import type { KnownHead, KnownHeads } from './known-heads.ts'

interface Log {
  db: Db
  key: SigningKey
  knownHeads: KnownHeads
}

/** A checkpoint grows until it covers this many events, which keeps the signatures to verify few. */
const CHECKPOINT_SPAN = 500

const generationIn = (event?: NewEvent) =>
  event?.action === 'store.reset' ? Number(event.data?.generation) : null

/** Signs the events after `before`. Earlier ones are signed again only if this key had signed them as they are. */
async function checkpoint({ db, key }: Log, last: Checkpoint | undefined, before: Head, head: Head) {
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
    // A forged one may be in the way. It stays, as the proof.
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  return signed
}

/**
 * Where the chain goes on from. If its tail was cut, that is the last event known to have existed, so the gap
 * stays in the log for good and no number is used twice.
 */
async function tipOf(
  { db, knownHeads }: Log,
  generation: number,
  last: Checkpoint | undefined,
): Promise<Head> {
  const stored = await headOf(db)
  const known = (await knownHeads.list()).filter((head) => head.generation === generation)
  const signed = last && last.seq > stored.seq && checkpointIsSigned(last) ? [last] : []
  return [...known, ...signed].reduce<Head>((tip, head) => (head.seq > tip.seq ? head : tip), stored)
}

/** Needs the write lock. Returns the new head, if there is one. */
export async function appendEvents(
  log: Log,
  { actor, door }: Writer,
  events: NewEvent[],
): Promise<KnownHead | null> {
  if (events.length === 0) return null
  const at = new Date().toISOString()
  const generation = generationIn(events[0]) ?? (await generationOf(log.db))
  let last = await lastCheckpoint(log.db)
  let head = await tipOf(log, generation, last)
  for (let start = 0; start < events.length; start += CHECKPOINT_SPAN) {
    const batch = events.slice(start, start + CHECKPOINT_SPAN)
    const before = head
    const rows = batch.map((event) => (head = sealEvent(head, event, { at, actor, door })))
    await log.db.insertInto('audit_events').values(rows).execute()
    await indexEvents(log.db, rows, at)
    last = await checkpoint(log, last, before, head)
  }
  return { generation, seq: head.seq, hash: head.hash }
}
