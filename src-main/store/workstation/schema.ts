import type { Generated, Kysely } from 'kysely'
import type { Dialect } from '../schema.ts'

/** What belongs to this computer alone, also when a team server holds the rest. */
export interface WorkstationTables {
  folders: {
    path: string
    project_id: string
    folder_key: string
    name: string
    trusted: number | null
    /** JSON, when the user has edited the detected check settings. */
    checks: string | null
    opened_at: string
    recent: number
  }
  settings: { name: string; value: string }
  runs: {
    id: string
    path: string
    pid: number
    caller: string
    started_at: string
    ended_at: string | null
    summary: string
    document: string
  }
  activities: { id: Generated<number>; run_id: string; document: string }
  dismissals: { project_id: string; finding_id: string; reason: string; actor: string; at: string }
  /** Where a change was made, and what is needed to work on it again. */
  change_origins: {
    change_id: string
    path: string
    test_command: string | null
    conversation: string | null
  }
  /** Each apply and undo, noted before it starts so that the next start can settle it after a crash. */
  writes: { id: string; path: string; pid: number; caller: string; settled: number }
}

export async function createWorkstationTables(db: Kysely<unknown>, dialect: Dialect): Promise<void> {
  const table = (name: string) => db.schema.createTable(name)
  await table('folders')
    .addColumn('path', 'text', (column) => column.primaryKey())
    .addColumn('project_id', 'text', (column) => column.notNull())
    .addColumn('folder_key', 'text', (column) => column.notNull())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('trusted', 'integer')
    .addColumn('checks', 'text')
    .addColumn('opened_at', 'text', (column) => column.notNull())
    .addColumn('recent', 'integer', (column) => column.notNull())
    .execute()
  await table('settings')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('value', 'text', (column) => column.notNull())
    .execute()
  await table('runs')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('path', 'text', (column) => column.notNull())
    .addColumn('pid', 'integer', (column) => column.notNull())
    .addColumn('caller', 'text', (column) => column.notNull())
    .addColumn('started_at', 'text', (column) => column.notNull())
    .addColumn('ended_at', 'text')
    .addColumn('summary', 'text', (column) => column.notNull())
    .addColumn('document', 'text', (column) => column.notNull())
    .execute()
  await db.schema.createIndex('runs_by_path').on('runs').columns(['path', 'started_at']).execute()
  await table('activities')
    .addColumn('id', dialect === 'postgres' ? 'serial' : 'integer', (column) => column.primaryKey())
    .addColumn('run_id', 'text', (column) => column.notNull())
    .addColumn('document', 'text', (column) => column.notNull())
    .execute()
  await db.schema.createIndex('activities_by_run').on('activities').column('run_id').execute()
  await table('dismissals')
    .addColumn('project_id', 'text')
    .addColumn('finding_id', 'text')
    .addColumn('reason', 'text', (column) => column.notNull())
    .addColumn('actor', 'text', (column) => column.notNull())
    .addColumn('at', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('dismissals_key', ['project_id', 'finding_id'])
    .execute()
  await table('change_origins')
    .addColumn('change_id', 'text', (column) => column.primaryKey())
    .addColumn('path', 'text', (column) => column.notNull())
    .addColumn('test_command', 'text')
    .addColumn('conversation', 'text')
    .execute()
  await table('writes')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('path', 'text', (column) => column.notNull())
    .addColumn('pid', 'integer', (column) => column.notNull())
    .addColumn('caller', 'text', (column) => column.notNull())
    .addColumn('settled', 'integer', (column) => column.notNull())
    .execute()
}
