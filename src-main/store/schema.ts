import type { Kysely } from 'kysely'
import type { AuditTables } from './audit/schema.ts'
import type { GateTables } from './gate/schema.ts'
import type { JobTables } from './workstation/jobs.ts'
import type { WorkstationTables } from './workstation/schema.ts'

export interface Schema extends AuditTables, GateTables, WorkstationTables, JobTables {
  store_version: { version: number }
  /** The tables that the migrations made. A PostgreSQL database may hold other programs' too. */
  store_tables: { name: string }
}

export type Db = Kysely<Schema>

export type Dialect = 'sqlite' | 'postgres'
