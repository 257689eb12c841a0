import type { Requirement } from '../change.ts'
import type { Policy } from '../decisions/policy.ts'
import { count } from '../words.ts'
import { isOpen, type ChangeState, type Incident, type Related } from './change-state.ts'

export interface Circumstances {
  policy: Policy
  incident: Incident
  /** Changes that come earlier in the same apply. */
  appliedFirst?: readonly string[]
}

export function incidentMessage({ reason }: Incident): string {
  const why = reason ? ` (${reason})` : ''
  return `Incident mode is on${why}, so runs, approvals and applies are refused. A Lead reviewer can switch it off.`
}

export const nameOf = ({ id, title }: { id: string; title: string }): string => `"${title}" (${id})`

const unmet = (label: string, detail: string): Requirement => ({ label, met: false, detail })

function pathRequirement({ decision }: ChangeState): Requirement {
  const label = 'No denied path'
  if (decision.mode !== 'blocked') return { label, met: true, detail: 'No deny rule matches.' }
  return unmet(
    label,
    `It is blocked, for every role. ${decision.rationale[0]} Revise it to leave that path alone.`,
  )
}

function approvalRequirement(
  { decision: { approvalsNeeded }, approvals }: ChangeState,
  policy: Policy,
): Requirement {
  const label = ['No approval needed', 'One approval', 'Two approvals, from different people'][
    approvalsNeeded
  ]!
  const missing = approvalsNeeded - approvals.length
  const given =
    approvals.length > 0 ? `Approved by ${approvals.map(({ actor }) => actor).join(' and ')}.` : ''
  if (missing <= 0) return { label, met: true, detail: given || 'The policy asks for none.' }
  const amount = count(missing, given ? 'more approval' : 'approval')
  const who = `a Developer or above${policy.requesterMayApprove ? '' : ' who did not request or edit it'}`
  return unmet(label, `It needs ${amount} from ${who}. ${given}`.trim())
}

function dependencyRequirement(other: Related, appliedFirst: readonly string[]): Requirement {
  const label = `Comes after "${other.title}"`
  if (appliedFirst.includes(other.id) || (other.status === 'applied' && other.leaseId === null)) {
    return { label, met: true, detail: `${other.id} is applied.` }
  }
  const next =
    isOpen(other) || other.leaseId
      ? 'Apply that first, or both together.'
      : `That was ${other.status}, so this needs a revision that stands without it.`
  return unmet(label, `It depends on ${nameOf(other)}. ${next}`)
}

function obstacles(change: ChangeState, incident: Incident): Requirement[] {
  const request = change.votes.findLast(({ vote }) => vote === 'request_changes')
  return [
    incident.enabled && unmet('Incident mode is off', incidentMessage(incident)),
    change.status === 'changes_requested' &&
      unmet('Requested changes are made', `${request?.actor} requested changes, so it needs a new revision.`),
    change.stale !== null &&
      unmet(
        'Fits the folder',
        `It is stale and needs a new revision: prove it again, or revise it. ${change.stale}`,
      ),
    change.facts.bare &&
      unmet(
        'Proved in its project',
        'It came without its project. Prove it on a workstation that has the project.',
      ),
  ].filter((row) => row !== false)
}

/** The checklist for applying a change. */
export function requirementsOf(
  change: ChangeState,
  { policy, incident, appliedFirst = [] }: Circumstances,
): Requirement[] {
  if (change.applyId !== null) return [pathRequirement(change), approvalRequirement(change, policy)]
  if (!isOpen(change)) return [unmet('Still open', `It was ${change.status}, which is final.`)]
  if (change.decision.mode === 'blocked') return [pathRequirement(change)]
  return [
    pathRequirement(change),
    ...obstacles(change, incident),
    approvalRequirement(change, policy),
    ...change.dependencies.map((other) => dependencyRequirement(other, appliedFirst)),
  ]
}
