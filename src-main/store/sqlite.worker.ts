import { chmodSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { parentPort, workerData } from 'node:worker_threads'
import Sqlite from 'better-sqlite3'
import type { QueryResult } from 'kysely'
import { errorCode, messageOf } from '../core/refusal.ts'

export type Access = 'read' | 'write'

export interface Query {
  id: number
  access: Access
  sql: string
  parameters: readonly unknown[]
}

export type Answer = { id: number } & (
  | { result: QueryResult<unknown> }
  | { error: { message: string; code: string | undefined } }
)

const LOCK_WAIT_MS = 60_000
const CACHED_STATEMENTS = 200

function connect(access: Access) {
  const file = workerData as string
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

const connections: Partial<Record<Access, ReturnType<typeof connect>>> = {}

function execute({ access, sql, parameters }: Query): QueryResult<unknown> {
  const { database, statements } = (connections[access] ??= connect(access))
  if (statements.size > CACHED_STATEMENTS) statements.clear()
  const statement = statements.get(sql) ?? database.prepare(sql)
  statements.set(sql, statement)
  if (statement.reader) return { rows: statement.all(parameters) }
  const { changes, lastInsertRowid } = statement.run(parameters)
  return { rows: [], numAffectedRows: BigInt(changes), insertId: BigInt(lastInsertRowid) }
}

async function answer(query: Query): Promise<Answer> {
  const giveUpAt = performance.now() + LOCK_WAIT_MS
  for (;;) {
    try {
      return { id: query.id, result: execute(query) }
    } catch (error) {
      const code = errorCode(error)
      if (!code?.startsWith('SQLITE_BUSY') || performance.now() > giveUpAt)
        return { id: query.id, error: { message: messageOf(error), code } }
      await sleep(1 + Math.random() * 4)
    }
  }
}

parentPort?.on('message', (message: Query | 'close') => {
  if (message !== 'close') return void answer(message).then((reply) => parentPort?.postMessage(reply))
  for (const { database } of Object.values(connections)) database.close()
  process.exit()
})
