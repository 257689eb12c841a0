import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Actor, Door } from '../core/actor.ts'
import type { NewEvent } from '../core/audit/audit-event.ts'
import type { SigningKey } from '../core/audit/chain.ts'
import { messageOf, Refusal } from '../core/refusal.ts'
import { appendEvents } from './audit/append.ts'
import { headOf } from './audit/chain-rows.ts'
import { type KnownHeads, knownHeadsIn } from './audit/known-heads.ts'
import { loadSigningKey } from './audit/signing-key.ts'
import type { Database } from './database.ts'
import { refuseCutFile } from './loss.ts'
import { migrate } from './migrations.ts'
import { type Archive, resetStore } from './reset.ts'
import type { Db, Dialect } from './schema.ts'
import { openSqlite } from './sqlite.ts'

export type { Db } from './schema.ts'

export interface Writer {
  actor: Actor
  door: Door
}

export interface Transaction {
  db: Db
  /** The event joins the log when the transaction commits, and not otherwise. */
  record: (event: NewEvent) => Promise<void>
}

export interface StoreOptions {
  home: string
  /** Keeps the store in PostgreSQL, in place of SQLite under `home`. */
  databaseUrl?: string | undefined
  /** Refuses a database that holds no store yet, since it may be some other program's. */
  mustExist?: boolean | undefined
  /** Runs SQLite on this thread, which spares starting another. For a process that draws no window and serves one user. */
  mayBlock?: boolean | undefined
}

export interface Store {
  kind: Dialect
  /** The database's file, or its host and name. */
  location: string
  /** Read-only, and sees only what is committed. */
  db: Db
  key: SigningKey
  knownHeads: KnownHeads
  /** One transaction, serialised across processes. `work` must not call `write` again. */
  write<T>(who: Writer, work: (tx: Transaction) => Promise<T>): Promise<T>
  /** The same for housekeeping, which is nobody's action and logs nothing. */
  tidy(work: (db: Db) => Promise<void>): Promise<void>
  /** Archives everything, and goes on as an empty store whose first event names the archive. */
  reset(who: Writer, precondition?: (db: Db) => Promise<void>): Promise<Archive>
  headSeq(): Promise<number>
  close(): Promise<void>
}

async function openDatabase({ home, databaseUrl, mayBlock }: StoreOptions): Promise<Database> {
  if (!databaseUrl) return openSqlite(join(home, 'store.db'), mayBlock)
  const { openPostgres } = await import('./postgres.ts')
  return openPostgres(databaseUrl)
}

export async function openStore(options: StoreOptions): Promise<Store> {
  const auditFolder = join(options.home, 'audit')
  await mkdir(auditFolder, { recursive: true, mode: 0o700 }).catch((cause: unknown) => {
    const advice = 'Check its permissions, or set COUNTERSIGN_HOME to another folder.'
    throw new Refusal(
      'unavailable',
      `Cannot keep the store in ${options.home}: ${messageOf(cause)}. ${advice}`,
    )
  })
  const database = await openDatabase(options)
  try {
    const knownHeads = knownHeadsIn(auditFolder, database)
    if (database.kind === 'sqlite') await refuseCutFile(database.location, knownHeads)
    await migrate(database, options.mustExist)
    return storeOver(database, await loadSigningKey(auditFolder), knownHeads)
  } catch (error) {
    await database.close()
    throw error
  }
}

function storeOver(database: Database, key: SigningKey, knownHeads: KnownHeads): Store {
  const { kind, location, reader } = database
  const write: Store['write'] = async (who, work) => {
    const { result, head } = await database.exclusively(async (db) => {
      const events: NewEvent[] = []
      const result = await work({ db, record: async (event) => void events.push(event) })
      return { result, head: await appendEvents({ db, key, knownHeads }, who, events) }
    })
    if (head) await knownHeads.advance(head)
    return result
  }
  return {
    kind,
    location,
    db: reader,
    key,
    knownHeads,
    write,
    tidy: (work) => database.exclusively(work),
    reset: (who, precondition) =>
      write(who, async (tx) => {
        await precondition?.(tx.db)
        return resetStore(database, tx, knownHeads)
      }),
    headSeq: async () => (await headOf(reader)).seq,
    close: () => database.close(),
  }
}
