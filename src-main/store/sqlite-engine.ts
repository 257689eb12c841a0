import { setImmediate } from 'node:timers/promises'
import type { CompiledQuery, QueryResult } from 'kysely'
import { Outage } from '../core/outage.ts'
import { errorCode, messageOf, Refusal } from '../core/refusal.ts'
import { Worker, workerUrl } from '../platform/worker.ts'
import type { Access } from './sqlite-connections.ts'
import type * as Jobs from './sqlite.worker.ts'

/** What to tell the user about SQLite's errors that are not Countersign's own fault. */
const troubles: [code: RegExp, advice: string][] = [
  [
    /NOTADB|CORRUPT/,
    'is damaged, and was left as it is. Restore it from a backup, or move it away to start an empty store',
  ],
  [/BUSY/, 'has been locked by another program for a minute. Close that program and try again'],
  [/FULL/, 'is on a full disk. Free some space and try again'],
  [
    /CANTOPEN|IOERR|PERM/,
    'cannot be opened. Check its permissions, or set COUNTERSIGN_HOME to another folder',
  ],
]

function explain(file: string, error: unknown): unknown {
  const advice = troubles.find(([pattern]) => pattern.test(errorCode(error) ?? ''))?.[1]
  return advice ? new Outage('store', `The store ${file} ${advice}. (SQLite: ${messageOf(error)})`) : error
}

const closed = () => new Refusal('unavailable', 'The store is closed.')

interface Engine {
  query: typeof Jobs.query
  close: () => Promise<void>
}

function onOwnThread(): Engine {
  const worker = new Worker('thread')
  const run = worker.jobs<typeof Jobs>(workerUrl(import.meta.url, 'sqlite'))
  return {
    query: (...statement) => run('query', statement),
    close: () => (worker.stopped ? worker.stop() : run('close', []).finally(() => worker.stop(closed()))),
  }
}

function onThisThread(): Engine {
  const connections = import('./sqlite-connections.ts').then(({ sqliteConnections }) => sqliteConnections())
  // A long row of queries must not keep out signals and timers.
  const inTurn = () => connections.then((ready) => setImmediate(ready))
  return {
    query: async (...statement) => (await inTurn()).query(...statement),
    close: async () => (await inTurn()).close(),
  }
}

/** Runs statements on `file`, on a thread of their own unless they may block this one. */
export function startSqlite(file: string, mayBlock = false) {
  const engine = mayBlock ? onThisThread() : onOwnThread()
  let closing: Promise<void> | undefined
  return {
    async query<Row>(access: Access, { sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
      if (closing) throw closed()
      try {
        return (await engine.query(file, access, sql, parameters)) as QueryResult<Row>
      } catch (error) {
        throw explain(file, error)
      }
    },
    close: () => (closing ??= engine.close()),
  }
}
