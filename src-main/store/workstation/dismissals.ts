import type { Finding } from '../../core/finding.ts'
import type { Db } from '../store.ts'

type Dismissal = NonNullable<Finding['dismissed']>

export async function dismissalsOf(db: Db, projectId: string): Promise<Map<string, Dismissal>> {
  const rows = await db.selectFrom('dismissals').selectAll().where('project_id', '=', projectId).execute()
  return new Map(rows.map(({ finding_id, reason, actor, at }) => [finding_id, { reason, actor, at }]))
}

/** null brings the finding back. */
export async function setDismissal(
  db: Db,
  projectId: string,
  findingId: string,
  dismissal: Dismissal | null,
) {
  await db
    .deleteFrom('dismissals')
    .where('project_id', '=', projectId)
    .where('finding_id', '=', findingId)
    .execute()
  if (!dismissal) return
  await db
    .insertInto('dismissals')
    .values({ project_id: projectId, finding_id: findingId, ...dismissal })
    .execute()
}
