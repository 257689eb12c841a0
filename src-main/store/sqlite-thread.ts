import type { CompiledQuery, QueryResult } from 'kysely'
import { Outage } from '../core/outage.ts'
import { errorCode, messageOf, Refusal } from '../core/refusal.ts'
import { Worker, workerUrl } from '../platform/worker.ts'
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

/** A thread with two connections to `file`, one to read and one to write. Reads go on while a write waits. */
export function startSqliteThread(file: string) {
  const worker = new Worker('thread')
  const run = worker.jobs<typeof Jobs>(workerUrl(import.meta.url, 'sqlite'))
  const closed = () => new Refusal('unavailable', 'The store is closed.')
  let closing: Promise<void> | undefined
  return {
    async query<Row>(access: Jobs.Access, { sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
      if (closing) throw closed()
      try {
        return (await run('query', [file, access, sql, parameters])) as QueryResult<Row>
      } catch (error) {
        throw explain(file, error)
      }
    },
    close: () =>
      (closing ??= worker.stopped ? worker.stop() : run('close', []).finally(() => worker.stop(closed()))),
  }
}
