import { chmodSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import type { QueryResult } from 'kysely'
import { errorCode } from '../core/refusal.ts'

export type Access = 'read' | 'write'

const LOCK_WAIT_MS = 60_000
const CACHED_STATEMENTS = 200

function connect(file: string, access: Access) {
  const isNew = !existsSync(file)
  // SQLite's own waiting would hold up this thread, and with it every read.
  const database = new Sqlite(file, { timeout: 0 })
  try {
    // It will hold source code. SQLite gives its side files the same mode.
    if (isNew) chmodSync(file, 0o600)
    // FULL, so that after a power cut the log is never behind the head that was noted outside it.
    const pragmas =
      access === 'read'
        ? ['query_only = ON']
        : ['journal_mode = WAL', 'synchronous = FULL', 'foreign_keys = ON']
    for (const pragma of pragmas) database.pragma(pragma)
  } catch (error) {
    database.close()
    throw error
  }
  return { database, statements: new Map<string, Sqlite.Statement>() }
}

/** Two connections to one file, one to read and one to write. Reads go on while a write waits. */
export function sqliteConnections() {
  const connections: Partial<Record<Access, ReturnType<typeof connect>>> = {}

  function execute(
    file: string,
    access: Access,
    sql: string,
    parameters: readonly unknown[],
  ): QueryResult<unknown> {
    const { database, statements } = (connections[access] ??= connect(file, access))
    if (statements.size > CACHED_STATEMENTS) statements.clear()
    const statement = statements.get(sql) ?? database.prepare(sql)
    statements.set(sql, statement)
    if (statement.reader) return { rows: statement.all(parameters) }
    const { changes, lastInsertRowid } = statement.run(parameters)
    return { rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) }
  }

  async function query(...statement: Parameters<typeof execute>): Promise<QueryResult<unknown>> {
    const giveUpAt = performance.now() + LOCK_WAIT_MS
    for (;;) {
      try {
        return execute(...statement)
      } catch (error) {
        if (!errorCode(error)?.startsWith('SQLITE_BUSY') || performance.now() > giveUpAt) throw error
        await sleep(1 + Math.random() * 4)
      }
    }
  }

  function close(): void {
    for (const { database } of Object.values(connections)) database.close()
  }

  return { query, close }
}
