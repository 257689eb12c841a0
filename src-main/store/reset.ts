import type { Head } from '../core/audit/chain.ts'
import { count } from '../core/words.ts'
import { generationOf, headOf } from './audit/chain-rows.ts'
import type { KnownHeads } from './audit/known-heads.ts'
import type { Database } from './database.ts'
import { migrateFrom } from './migrations.ts'
import type { Transaction } from './store.ts'

export interface Archive {
  /** A file, or a PostgreSQL schema. */
  archive: string
  /** The last event in it. */
  head: Head
}

/** One transaction, so other processes see the old store or the new one, and a crash loses neither. */
export async function resetStore(
  database: Database,
  { db, record }: Transaction,
  knownHeads: KnownHeads,
): Promise<Archive> {
  const { seq, hash } = await headOf(db)
  const known = await knownHeads.list()
  const ended = Math.max(await generationOf(db), ...known.map(({ generation }) => generation))
  const tables = await db.selectFrom('store_tables').select('name').execute()
  const name = new Date().toISOString().replaceAll(/[:.]/g, '-')
  const archive = await database.archive(
    db,
    tables.map((table) => table.name),
    name,
  )
  await migrateFrom(0, db, database.kind)
  await record({
    action: 'store.reset',
    summary: `Reset the store. Its ${count(seq, 'event')} went to ${archive}`,
    data: {
      archive,
      head: { seq, hash },
      // So that a reset can't be used to forget that the old log had been cut.
      knownHeads: known.filter(({ generation }) => generation === ended).map((head) => ({ ...head })),
      generation: ended + 1,
    },
  })
  return { archive, head: { seq, hash } }
}
