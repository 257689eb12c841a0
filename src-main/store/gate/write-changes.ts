import type { ChangeState } from '../../core/approvals/change-state.ts'
import type { Db } from '../schema.ts'

const changeable = (change: ChangeState) => ({
  project_id: change.project?.id ?? null,
  project_name: change.project?.name ?? null,
  run_id: change.runId,
  title: change.title,
  reason: change.reason,
  author: JSON.stringify(change.author),
  status: change.status,
  stale: change.stale,
  revision: change.revision,
  mode: change.decision.mode,
  score: change.decision.score,
  decision: JSON.stringify(change.decision),
  approvals: JSON.stringify(change.approvals),
  apply_id: change.applyId,
  lease_id: change.leaseId,
  updated_at: change.updatedAt,
})

export async function insertChange(db: Db, change: ChangeState): Promise<void> {
  const last = await db
    .selectFrom('changes')
    .select('position')
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst()
  const { id, requester, createdAt } = change
  await db
    .insertInto('changes')
    .values({
      ...changeable(change),
      id,
      requester,
      created_at: createdAt,
      position: (last?.position ?? 0) + 1,
    })
    .execute()
}

export async function updateChange(db: Db, change: ChangeState): Promise<void> {
  await db.updateTable('changes').set(changeable(change)).where('id', '=', change.id).execute()
}

export async function saveDependencies(db: Db, { id, dependencies }: ChangeState): Promise<void> {
  await db.deleteFrom('dependencies').where('change_id', '=', id).execute()
  const rows = dependencies.map((other) => ({ change_id: id, depends_on: other.id }))
  if (rows.length > 0) await db.insertInto('dependencies').values(rows).execute()
}

/** Stores the last of the change's votes. */
export async function insertVote(db: Db, { id, votes }: ChangeState): Promise<void> {
  const vote = votes.at(-1)!
  await db
    .insertInto('votes')
    .values({ ...vote, demo: vote.demo ? 1 : 0, change_id: id, position: votes.length })
    .execute()
}
