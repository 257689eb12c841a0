import { type Kysely, sql } from 'kysely'
import { Refusal } from '../core/refusal.ts'
import { createAuditTables } from './audit/schema.ts'
import type { Database } from './database.ts'
import { createGateTables } from './gate/schema.ts'
import type { Db, Dialect } from './schema.ts'
import { createJobTables } from './workstation/jobs.ts'
import { createWorkstationTables } from './workstation/schema.ts'

type Migration = (db: Kysely<unknown>, dialect: Dialect) => Promise<void>

/** A store's version is how many of these it has had. Add to the end, and never edit one that was released. */
const migrations: Migration[] = [
  createAuditTables,
  createGateTables,
  createWorkstationTables,
  createJobTables,
]

async function tableNames(db: Db, dialect: Dialect): Promise<string[]> {
  const query =
    dialect === 'sqlite'
      ? sql<{ name: string }>`select name from pragma_table_list
          where schema = 'main' and type in ('table', 'virtual') and name not like 'sqlite_%'`
      : sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`
  return (await query.execute(db)).rows.map(({ name }) => name)
}

async function versionOf(db: Db, { kind, location }: Database): Promise<number> {
  if (!(await tableNames(db, kind)).includes('store_version')) return 0
  const { version } = await db.selectFrom('store_version').select('version').executeTakeFirstOrThrow()
  if (version <= migrations.length) return version
  throw new Refusal(
    'unavailable',
    `The store ${location} was written by a newer Countersign, and was left as it is. Update Countersign to open it.`,
  )
}

export async function migrateFrom(version: number, db: Db, dialect: Dialect): Promise<void> {
  const before = await tableNames(db, dialect)
  if (version === 0) {
    await db.schema.createTable('store_tables').addColumn('name', 'text').execute()
    await db.schema.createTable('store_version').addColumn('version', 'integer').execute()
    await db.insertInto('store_version').values({ version }).execute()
  }
  for (const migration of migrations.slice(version)) await migration(db as Kysely<unknown>, dialect)
  await db.updateTable('store_version').set({ version: migrations.length }).execute()
  for (const name of await tableNames(db, dialect))
    if (!before.includes(name)) await db.insertInto('store_tables').values({ name }).execute()
}

export async function migrate(database: Database, mustExist = false): Promise<void> {
  const version = await versionOf(database.reader, database)
  if (version === migrations.length) return
  if (version === 0 && mustExist) {
    const next = `Start a team's store with "countersign first-admin", or unset DATABASE_URL to use this computer's.`
    throw new Refusal(
      'not_found',
      `${database.location} holds no Countersign store, and was left as it is. ${next}`,
    )
  }
  // Read again under the lock: another process may have been first.
  await database.exclusively(async (db) => migrateFrom(await versionOf(db, database), db, database.kind))
}
