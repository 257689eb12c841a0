import { CompiledQuery, Kysely, PostgresDialect, sql } from 'kysely'
import pg from 'pg'
import { Outage } from '../core/outage.ts'
import { errorCode, messageOf, Refusal } from '../core/refusal.ts'
import type { Database } from './database.ts'
import type { Db, Schema } from './schema.ts'

/** Any number that other programs on the same database are unlikely to lock. */
const WRITE_LOCK = 0x63_73_69_67
const READERS = 8
const WAIT_MS = 60_000

function locationOf(url: string): string {
  const parsed = URL.parse(url)
  if (!parsed?.protocol.startsWith('postgres'))
    throw new Refusal('invalid', 'DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE.')
  return `postgres://${parsed.host}${parsed.pathname}`
}

function connect(url: string, connections: number, setUp: string): Db {
  const location = locationOf(url)
  // Counts and sequence numbers come back as numbers, as they do from SQLite.
  const types = new pg.TypeOverrides()
  types.setTypeParser(pg.types.builtins.INT8, Number)
  types.setTypeParser(pg.types.builtins.NUMERIC, Number)
  const pool = new pg.Pool({
    connectionString: url,
    max: connections,
    types,
    allowExitOnIdle: true,
    connectionTimeoutMillis: WAIT_MS,
  })
  // A dropped connection fails its query, and the pool replaces it. Unheard, it would also end the process.
  pool.on('error', () => {})
  pool.on('connect', (client) => client.on('error', () => {}))
  const refuse = (error: unknown): never => {
    const reason = messageOf(error) || errorCode(error)
    const message = `Cannot connect to ${location}: ${reason}. Check DATABASE_URL, and that PostgreSQL is running.`
    throw new Outage('store', message, { cause: error })
  }
  return new Kysely<Schema>({
    dialect: new PostgresDialect({
      pool: { connect: () => pool.connect().catch(refuse), end: () => pool.end(), options: pool.options },
      async onCreateConnection(connection) {
        await connection.executeQuery(CompiledQuery.raw(setUp))
      },
    }),
  })
}

export function openPostgres(url: string): Database {
  const reader = connect(url, READERS, 'set default_transaction_read_only = on')
  // A pool of its own, so that writers who wait for the lock can't take the connections that readers need.
  // The timeout frees the lock if this server hangs, or drops off the network, while it holds it.
  const writer = connect(url, 1, `set idle_in_transaction_session_timeout = ${WAIT_MS}`)
  return {
    kind: 'postgres',
    location: locationOf(url),
    reader,
    exclusively: (work) =>
      writer
        .transaction()
        .setIsolationLevel('read committed')
        .execute(async (db) => {
          await sql`select pg_advisory_xact_lock(${WRITE_LOCK})`.execute(db)
          return work(db)
        }),
    async archive(db, tables, name) {
      const schema = `archive_${name.toLowerCase().replaceAll('-', '_')}`
      await db.schema.createSchema(schema).execute()
      for (const table of tables)
        await sql`alter table if exists ${sql.id(table)} set schema ${sql.id(schema)}`.execute(db)
      return `the schema ${schema}`
    },
    async close() {
      await writer.destroy()
      await reader.destroy()
    },
  }
}
