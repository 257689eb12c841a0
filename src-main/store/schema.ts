import type { Kysely } from 'kysely'
import type { AuditTables } from './audit/schema.ts'
import type { GateTables } from './gate/schema.ts'
import type { WorkstationTables } from './workstation/schema.ts'

export interface Schema extends AuditTables, GateTables, WorkstationTables {
  store_version: { version: number }
}

export type Db = Kysely<Schema>

export type Dialect = 'sqlite' | 'postgres'
