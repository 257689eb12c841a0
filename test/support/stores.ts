import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest'
import { openStore } from '../../src-main/store/store.ts'
import { tempFolder } from './folders.ts'
import { runSql, skipPostgres, startPostgres } from './postgres.ts'

export const writerNamed = (id: string) => ({
  actor: { id, name: id, role: 'admin', demo: false, owner: null },
  door: 'cli',
})

/** Closed when the current test ends. */
export async function openTestStore(options = { home: tempFolder() }) {
  const store = await openStore(options)
  onTestFinished(() => store.close())
  return store
}

export const recordAll = (store, events, actor = 'ann') =>
  store.write(writerNamed(actor), async (tx) => {
    for (const event of events) await tx.record({ action: 'tool.called', summary: 'Something', ...event })
  })

export const steps = (amount: number) =>
  Array.from({ length: amount }, (_, i) => ({ summary: `Step ${i + 1}` }))

/** Runs SQL behind Countersign's back, as someone who may alter the database and so lift its triggers. */
export async function tamper({ home, databaseUrl }, statements: string) {
  if (databaseUrl) {
    await runSql(databaseUrl, `set session_replication_role = replica; ${statements}`)
    return
  }
  const database = new Sqlite(join(home, 'store.db'))
  for (const verb of ['update', 'delete', 'replace']) database.exec(`drop trigger if exists audit_no_${verb}`)
  database.exec(statements).close()
}

/** Declares the tests once for each database. `newPlace()` gives the options of `openStore` for an empty store. */
export function onBothDatabases(declare: (newPlace, kind: 'sqlite' | 'postgres') => void) {
  describe('SQLite', () => declare(async () => ({ home: tempFolder() }), 'sqlite'))
  describe.skipIf(skipPostgres)('PostgreSQL', () => {
    let server
    beforeAll(async () => void (server = await startPostgres()))
    afterAll(() => server?.stop())
    declare(async () => ({ home: tempFolder(), databaseUrl: await server.createDatabase() }), 'postgres')
  })
}
