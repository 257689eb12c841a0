import { Worker } from 'node:worker_threads'
import type { CompiledQuery, QueryResult } from 'kysely'
import { Refusal } from '../core/refusal.ts'
import { workerFile } from '../platform/app-files.ts'
import type { Access, Answer, Query } from './sqlite.worker.ts'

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

function explain(file: string, { message, code }: { message: string; code: string | undefined }): Error {
  const advice = troubles.find(([pattern]) => pattern.test(code ?? ''))?.[1]
  if (advice) return new Refusal('unavailable', `The store ${file} ${advice}. (SQLite: ${message})`)
  return Object.assign(new Error(message), { code })
}

/** A thread with two connections to `file`, one to read and one to write. While idle it lets the process end. */
export function startSqliteThread(file: string) {
  const worker = new Worker(workerFile(import.meta.url, 'sqlite'), { workerData: file, execArgv: [] })
  const waiting = new Map<number, PromiseWithResolvers<QueryResult<unknown>>>()
  let lastId = 0
  let ended: Error | null = null

  worker.on('message', (answer: Answer) => {
    const caller = waiting.get(answer.id)
    waiting.delete(answer.id)
    if (waiting.size === 0 && !ended) worker.unref()
    if ('result' in answer) caller?.resolve(answer.result)
    else caller?.reject(explain(file, answer.error))
  })
  worker.on('error', (error: Error) => (ended = error))
  const exited = new Promise((resolve) => worker.once('exit', resolve)).then(() => {
    ended ??= new Error('The SQLite thread ended.')
    for (const caller of waiting.values()) caller.reject(ended)
  })

  return {
    query<Row>(access: Access, { sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
      if (ended) return Promise.reject(ended)
      worker.postMessage({ id: ++lastId, access, sql, parameters } satisfies Query)
      const caller = Promise.withResolvers<QueryResult<unknown>>()
      waiting.set(lastId, caller)
      worker.ref()
      return caller.promise as Promise<QueryResult<Row>>
    },
    async close(): Promise<void> {
      ended ??= new Refusal('unavailable', 'The store is closed.')
      worker.ref()
      worker.postMessage('close')
      await exited
    },
  }
}
