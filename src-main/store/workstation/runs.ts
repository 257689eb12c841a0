import type { Anchor } from '../../core/anchors.ts'
import type { Activity, Run, RunSummary } from '../../core/run.ts'
import type { Db, Writer } from '../store.ts'

/**
 * Changes move on after their run, so it keeps only their ids, and what is needed to describe it afresh. Its
 * `summary` is the part that stays true. A run from an earlier version has only `changeIds`.
 */
export type StoredRun = Omit<Run, 'changes'> & {
  changeIds: string[]
  savedAt?: string
  /** Its authors' own words, or why it stopped. */
  remarks?: string[]
  /** The digests of the changes that `tests.after` was measured with. */
  testedWith?: string[]
  /** By finding id. */
  anchors?: Record<string, Anchor>
}

export async function saveRun(db: Db, run: StoredRun, { actor, door }: Writer): Promise<void> {
  const { id, kind, request, startedAt, end, summary, usage } = run
  const changing = {
    ended_at: run.endedAt,
    summary: JSON.stringify({ id, kind, request, startedAt, end, summary, usage } satisfies RunSummary),
    document: JSON.stringify(run),
  }
  await db
    .insertInto('runs')
    .values({
      id,
      path: run.project.path,
      pid: process.pid,
      caller: JSON.stringify({ actor, door }),
      started_at: startedAt,
      ...changing,
    })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(changing))
    .execute()
}

export async function storedRun(db: Db, id: string): Promise<StoredRun | null> {
  const row = await db.selectFrom('runs').select(['document', 'path']).where('id', '=', id).executeTakeFirst()
  if (!row) return null
  const run = JSON.parse(row.document) as StoredRun
  return { ...run, project: { ...run.project, path: row.path } }
}

export async function runsAt(db: Db, path: string): Promise<RunSummary[]> {
  const query = db.selectFrom('runs').select('summary').where('path', '=', path)
  const rows = await query.orderBy('started_at', 'desc').limit(100).execute()
  return rows.map((row) => JSON.parse(row.summary) as RunSummary)
}

export async function unendedRuns(db: Db) {
  const rows = await db.selectFrom('runs').select(['id', 'caller']).where('ended_at', 'is', null).execute()
  return rows.map((row) => ({ ...row, caller: JSON.parse(row.caller) as Writer }))
}

/** Adds those of a run's activities that are not stored yet. */
export async function saveActivities(db: Db, runId: string, activities: readonly Activity[]): Promise<void> {
  const { stored } = await db
    .selectFrom('activities')
    .select(({ fn }) => fn.countAll<number>().as('stored'))
    .where('run_id', '=', runId)
    .executeTakeFirstOrThrow()
  for (const activity of activities.slice(stored)) {
    await db
      .insertInto('activities')
      .values({ run_id: runId, document: JSON.stringify(activity) })
      .execute()
  }
}

export async function activitiesOf(db: Db, runId: string, from: number): Promise<Activity[]> {
  const rows = await db
    .selectFrom('activities')
    .select('document')
    .where('run_id', '=', runId)
    .orderBy('id')
    // SQLite takes an offset only after a limit.
    .limit(2 ** 31 - 1)
    .offset(from)
    .execute()
  return rows.map((row) => JSON.parse(row.document) as Activity)
}
