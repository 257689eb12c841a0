import { setImmediate } from 'node:timers/promises'
import type { Checkpoint, EventRow, Head } from '../../core/audit/chain.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Db } from '../schema.ts'
import type { Store } from '../store.ts'
import { generationOf } from './chain-rows.ts'

const PAGE_ROWS = 1000

/** The log as it stood at one moment. It holds no lock: what it covers never changes. */
export interface Snapshot {
  generation: number
  lastSeq: number
  /** The only checkpoint that a later write may replace. */
  tip: Checkpoint | null
  /** The events that it must hold, by the notes outside the database. */
  heads: Head[]
}

export async function takeSnapshot({ db, knownHeads }: Store): Promise<Snapshot> {
  // Heads first: one noted after the rows were read would look like a cut.
  const known = await knownHeads.list()
  const generation = await generationOf(db)
  // One statement, so that no write falls between the last event and the last checkpoint.
  const { lastSeq, ...tip } = await db
    .selectFrom(
      db
        .selectFrom('audit_events')
        .select(({ fn }) => fn.max<number | null>('seq').as('lastSeq'))
        .as('log'),
    )
    .leftJoin(
      db.selectFrom('audit_checkpoints').selectAll().orderBy('seq', 'desc').limit(1).as('tip'),
      (join) => join.onTrue(),
    )
    .selectAll()
    .executeTakeFirstOrThrow()
  return {
    generation,
    lastSeq: lastSeq ?? 0,
    tip: tip.seq === null ? null : (tip as Checkpoint),
    heads: known.filter((head) => head.generation >= generation).map(({ seq, hash }) => ({ seq, hash })),
  }
}

export async function refuseIfReset(db: Db, { generation }: Snapshot): Promise<void> {
  if ((await generationOf(db)) !== generation)
    throw new Refusal('conflict', 'The store was reset while its log was being read. Try again.')
}

export type ChainEntry = EventRow | Checkpoint

async function readPage(db: Db, { lastSeq, tip }: Snapshot, after: number | null) {
  const events = await db
    .selectFrom('audit_events')
    .selectAll()
    .$if(after !== null, (query) => query.where('seq', '>', after))
    .where('seq', '<=', lastSeq)
    .orderBy('seq')
    .limit(PAGE_ROWS)
    .execute()
  const next = events[PAGE_ROWS - 1]?.seq ?? null
  const checkpoints = await db
    .selectFrom('audit_checkpoints')
    .selectAll()
    .where('seq', '>', after ?? 0)
    .where('seq', '<', Math.min(tip?.seq ?? 0, (next ?? Infinity) + 1))
    .orderBy('seq')
    .execute()
  if (tip && tip.seq > (after ?? 0) && tip.seq <= (next ?? Infinity)) checkpoints.push(tip)
  // The sort is stable, so each checkpoint comes to lie after the last event that it covers.
  const entries: ChainEntry[] = [...events, ...checkpoints].sort((a, b) => a.seq - b.seq)
  return { entries, next }
}

/** Events and checkpoints in order. The next page is read while the caller works on this one. */
export async function* chainPages(db: Db, snapshot: Snapshot): AsyncGenerator<ChainEntry[]> {
  let page = await readPage(db, snapshot, null)
  while (page.next !== null) {
    const coming = readPage(db, snapshot, page.next)
    // It is awaited below, unless the caller stops early.
    coming.catch(() => {})
    // Lets that query leave before the caller takes the thread.
    await setImmediate()
    yield page.entries
    page = await coming
  }
  yield page.entries
}
