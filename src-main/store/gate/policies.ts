import { noDemands, type Policy } from '../../core/decisions/policy.ts'
import type { Db } from '../schema.ts'
import type { GateTables } from './schema.ts'

export interface PolicyRecord {
  version: number
  projectId: string | null
  /** null where a project's override was cleared. */
  policy: Policy | null
  actor: string
  at: string
  note: string
}

const toRecord = ({ project_id, policy, ...row }: GateTables['policies']): PolicyRecord => ({
  ...row,
  projectId: project_id,
  policy: policy === null ? null : { ...noDemands, ...(JSON.parse(policy) as Policy) },
})

/** The newest version of the default, and of each project's override. */
export async function latestPolicies(db: Db): Promise<PolicyRecord[]> {
  const newest = db
    .selectFrom('policies')
    .select((row) => row.fn.max('version').as('version'))
    .groupBy('project_id')
  return (await db.selectFrom('policies').selectAll().where('version', 'in', newest).execute()).map(toRecord)
}

/** Every version of the default and of this project's override, oldest first. */
export async function policyRecords(db: Db, projectId: string | null): Promise<PolicyRecord[]> {
  const rows = await db
    .selectFrom('policies')
    .selectAll()
    .where((row) => row('project_id', 'is', null).or('project_id', '=', projectId))
    .orderBy('version')
    .execute()
  return rows.map(toRecord)
}

export async function insertPolicy(
  db: Db,
  { projectId, policy, ...rest }: Omit<PolicyRecord, 'version'>,
): Promise<number> {
  const last = await db
    .selectFrom('policies')
    .select('version')
    .orderBy('version', 'desc')
    .limit(1)
    .executeTakeFirst()
  const version = (last?.version ?? 0) + 1
  await db
    .insertInto('policies')
    .values({ ...rest, version, project_id: projectId, policy: policy && JSON.stringify(policy) })
    .execute()
  return version
}
