import type { Actor } from '../core/actor.ts'
import type { ChangeState } from '../core/approvals/change-state.ts'
import type { Circumstances } from '../core/approvals/requirements.ts'
import { defaultPolicy } from '../core/decisions/default-policy.ts'
import type { PolicyVersion } from '../core/decisions/policy.ts'
import { listActors } from '../store/gate/actors.ts'
import { readIncident } from '../store/gate/incident.ts'
import { latestPolicies, type PolicyRecord } from '../store/gate/policies.ts'
import type { Db } from '../store/store.ts'

export type SavedPolicy = Omit<PolicyVersion, 'yaml'>

/** Everything outside a change that bears on it. */
export interface Situation {
  actors: Actor[]
  policyOf: (projectId: string | null | undefined) => SavedPolicy
  around: (change: Pick<ChangeState, 'project'>) => Circumstances
}

export const builtInPolicy = (team: boolean): SavedPolicy => ({
  version: 0,
  projectId: null,
  policy: defaultPolicy(team),
  actor: null,
  at: null,
  note: 'The built-in default.',
})

/** The project's override, else the saved default, else the built-in one. `records` are oldest first. */
export function policyAmong(records: PolicyRecord[], projectId: string | null, team: boolean): SavedPolicy {
  for (const scope of [projectId, null]) {
    const latest = records.findLast((record) => record.projectId === scope)
    if (latest?.policy) return { ...latest, policy: latest.policy }
  }
  return builtInPolicy(team)
}

export async function readSituation(db: Db, team: boolean): Promise<Situation> {
  const actors = await listActors(db)
  const policies = await latestPolicies(db)
  const incident = await readIncident(db)
  const policyOf: Situation['policyOf'] = (projectId) => policyAmong(policies, projectId ?? null, team)
  return { actors, policyOf, around: ({ project }) => ({ policy: policyOf(project?.id).policy, incident }) }
}
