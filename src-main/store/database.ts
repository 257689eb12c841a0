import type { Db, Dialect } from './schema.ts'

/** What the store needs from SQLite or PostgreSQL. */
export interface Database {
  kind: Dialect
  /** Its file, or its host and name. Never a password. */
  location: string
  /** Read-only. It sees what is committed, and never waits for a writer. */
  reader: Db
  /** Runs `work` in a transaction, while no other writer in any process does. */
  exclusively<T>(work: (db: Db) => Promise<T>): Promise<T>
  /** Within `exclusively`: moves `tables` into an archive called `name`, and says where that is. */
  archive(db: Db, tables: string[], name: string): Promise<string>
  close(): Promise<void>
}
