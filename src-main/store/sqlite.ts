import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely'
import type { Database } from './database.ts'
import type { Db, Schema } from './schema.ts'
import { startSqliteThread } from './sqlite-thread.ts'

/** Kysely lends a SQLite connection to one caller at a time, which puts this process's writers in a queue. */
function kyselyOver(executeQuery: DatabaseConnection['executeQuery']): Db {
  const connection: DatabaseConnection = {
    executeQuery,
    async *streamQuery(query) {
      yield await executeQuery(query)
    },
  }
  const run = async (statement: string) => void (await executeQuery(CompiledQuery.raw(statement)))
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

export function openSqlite(file: string): Database {
  const thread = startSqliteThread(file)
  const writer = kyselyOver((query) => thread.query('write', query))
  return {
    kind: 'sqlite',
    location: file,
    reader: kyselyOver((query) => thread.query('read', query)),
    exclusively: (work) => writer.transaction().execute(work),
    // Taking the connection waits for the writes that are queued.
    close: () => writer.connection().execute(() => thread.close()),
  }
}
