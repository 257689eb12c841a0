import type { ChangeState } from '../../core/approvals/change-state.ts'
import type { Status } from '../../core/change.ts'
import type { Db } from '../schema.ts'
import type { StoredRevision } from './revisions.ts'
import { decodeFacts } from './stored-evidence.ts'

export interface ChangeFilter {
  ids?: string[] | undefined
  /** Hex digits only. */
  idPrefix?: string | undefined
  projectId?: string | undefined
  orNoProject?: boolean | undefined
  runId?: string | undefined
  statuses?: Status[] | undefined
  requester?: string | undefined
  limit?: number | undefined
}

/** Well under the number of values that one SQL statement may carry. */
const IDS_PER_QUERY = 5000

function changeRows(db: Db, filter: ChangeFilter) {
  const { ids, idPrefix, projectId, orNoProject, runId, statuses, requester, limit } = filter
  let query = db
    .selectFrom('changes')
    .innerJoin('revisions', (join) => join.onRef('change_id', '=', 'id').onRef('number', '=', 'revision'))
    .selectAll('changes')
    .select(['digest', 'facts', 'content'])
    .orderBy('position', 'desc')
  if (ids) query = query.where('id', 'in', ids)
  if (idPrefix) query = query.where('id', 'like', `${idPrefix}%`)
  if (projectId && orNoProject)
    query = query.where((where) => where('project_id', '=', projectId).or('project_id', 'is', null))
  else if (projectId) query = query.where('project_id', '=', projectId)
  if (runId) query = query.where('run_id', '=', runId)
  if (statuses) query = query.where('status', 'in', statuses)
  if (requester) query = query.where('requester', '=', requester)
  return (limit ? query.limit(limit) : query).execute()
}

const related = (db: Db, ids: string[], from: 'change_id' | 'depends_on', to: 'change_id' | 'depends_on') =>
  db
    .selectFrom('dependencies')
    .innerJoin('changes', 'id', to)
    .select([`${from} as key`, 'id', 'title', 'status', 'apply_id as applyId', 'lease_id as leaseId'])
    .where(from, 'in', ids)
    .orderBy('position')
    .execute()

function byChange<Row extends { key: string }>(rows: Row[]): (id: string) => Omit<Row, 'key'>[] {
  const groups = Map.groupBy(rows, (row) => row.key)
  return (id) => (groups.get(id) ?? []).map(({ key: _key, ...row }) => row)
}

async function complete(db: Db, rows: Awaited<ReturnType<typeof changeRows>>): Promise<ChangeState[]> {
  const ids = rows.map(({ id }) => id)
  const revisions = byChange(
    await db
      .selectFrom('revisions')
      .select(['change_id as key', 'number', 'digest', 'editor', 'editor_owner as owner', 'at'])
      .where('change_id', 'in', ids)
      .orderBy('number')
      .execute(),
  )
  const votes = byChange(
    await db
      .selectFrom('votes')
      .select(['change_id as key', 'revision', 'actor', 'role', 'demo', 'vote', 'text', 'at'])
      .where('change_id', 'in', ids)
      .orderBy('position')
      .execute(),
  )
  const dependencies = byChange(await related(db, ids, 'change_id', 'depends_on'))
  const dependents = byChange(await related(db, ids, 'depends_on', 'change_id'))

  return rows.map((row) => {
    const { commands, git, work = null } = JSON.parse(row.content) as StoredRevision
    return {
      id: row.id,
      project: row.project_id === null ? null : { id: row.project_id, name: row.project_name ?? '' },
      runId: row.run_id,
      title: row.title,
      reason: row.reason,
      author: JSON.parse(row.author) as ChangeState['author'],
      requester: row.requester,
      status: row.status,
      stale: row.stale,
      revision: row.revision,
      // Outside a transaction, another process may have added one since the first query.
      revisions: revisions(row.id).slice(0, row.revision),
      digest: row.digest,
      commands,
      git,
      work,
      facts: decodeFacts(row.facts),
      decision: JSON.parse(row.decision) as ChangeState['decision'],
      approvals: JSON.parse(row.approvals) as ChangeState['approvals'],
      votes: votes(row.id).map((vote) => ({ ...vote, demo: vote.demo === 1 })),
      dependencies: dependencies(row.id),
      dependents: dependents(row.id),
      applyId: row.apply_id,
      leaseId: row.lease_id,
      createdAt: row.created_at,
      updatedAt: row.updated_at,
    }
  })
}

/** Newest first. The number of queries does not follow the number of changes. */
export async function readChanges(db: Db, filter: ChangeFilter): Promise<ChangeState[]> {
  const rows = await changeRows(db, filter)
  const changes: ChangeState[] = []
  while (rows.length > 0) changes.push(...(await complete(db, rows.splice(0, IDS_PER_QUERY))))
  return changes
}

export const projectsNamed = (db: Db, idOrName: string) =>
  db
    .selectFrom('changes')
    .select(['project_id as id', 'project_name as name'])
    .distinct()
    .where((where) => where.or([where('project_id', '=', idOrName), where('project_name', '=', idOrName)]))
    .$castTo<{ id: string; name: string }>()
    .execute()

/** As the project's latest change has it; null if it has none. */
export async function projectName(db: Db, projectId: string): Promise<string | null> {
  const latest = db.selectFrom('changes').select('project_name').where('project_id', '=', projectId)
  return (await latest.orderBy('position', 'desc').limit(1).executeTakeFirst())?.project_name ?? null
}
