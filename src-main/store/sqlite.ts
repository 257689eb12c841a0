import { mkdir } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  sql,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely'
import type { Database } from './database.ts'
import type { Db, Schema } from './schema.ts'
import { startSqlite } from './sqlite-engine.ts'

/** Kysely lends a SQLite connection to one caller at a time, which puts this process's writers in a queue. */
function kyselyOver(executeQuery: DatabaseConnection['executeQuery']): Db {
  const connection: DatabaseConnection = {
    executeQuery,
    async *streamQuery(query) {
      yield await executeQuery(query)
    },
  }
  const run = async (statement: string) => {
    await executeQuery(CompiledQuery.raw(statement))
  }
  const nothing = async () => {}
  const driver: Driver = {
    init: nothing,
    acquireConnection: async () => connection,
    beginTransaction: () => run('begin immediate'),
    commitTransaction: () => run('commit'),
    // After a full disk SQLite has rolled back already, and the error worth showing is the first one.
    rollbackTransaction: () => run('rollback').catch(nothing),
    releaseConnection: nothing,
    destroy: nothing,
  }
  return new Kysely<Schema>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  })
}

/** On a thread of its own, since it can't run inside a transaction and would hold up reads. */
async function copyDatabase(file: string, copy: string): Promise<void> {
  await mkdir(dirname(copy), { recursive: true, mode: 0o700 })
  const thread = startSqlite(file)
  try {
    await thread.query('write', CompiledQuery.raw('vacuum into ?', [copy]))
  } finally {
    await thread.close()
  }
}

export function openSqlite(file: string, mayBlock = false): Database {
  const engine = startSqlite(file, mayBlock)
  const writer = kyselyOver((query) => engine.query('write', query))
  return {
    kind: 'sqlite',
    location: file,
    reader: kyselyOver((query) => engine.query('read', query)),
    exclusively: (work) => writer.transaction().execute(work),
    async archive(db, tables, name) {
      const copy = join(dirname(file), 'archive', name, basename(file))
      await copyDatabase(file, copy)
      // The file itself stays, because other processes may have it open.
      await sql`pragma defer_foreign_keys = on`.execute(db)
      for (const table of tables) await db.schema.dropTable(table).ifExists().execute()
      return copy
    },
    // Taking the connection waits for the writes that are queued.
    close: () => writer.connection().execute(() => engine.close()),
  }
}
