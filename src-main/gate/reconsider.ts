import {
  openStatuses,
  standingApprovals,
  statusFor,
  type ChangeState,
  type Unassessed,
} from '../core/approvals/change-state.ts'
import type { Cause } from '../core/audit/gate-events.ts'
import { canonicalJson } from '../core/bytes.ts'
import type { Status } from '../core/change.ts'
import { decide } from '../core/decisions/decide.ts'
import type { Decision } from '../core/decisions/decision.ts'
import { proofOf } from '../core/decisions/facts.ts'
import { readChanges } from '../store/gate/read-changes.ts'
import { updateChange } from '../store/gate/write-changes.ts'
import type { Transaction } from '../store/store.ts'
import { decisionData, now, recordOn } from './record.ts'
import { readSituation, type Situation } from './situation.ts'

/** An open change with the decision, approvals and status that it has in this situation. */
export function reassess(change: Unassessed, { policyOf, actors }: Situation): ChangeState {
  const inForce = policyOf(change.project?.id)
  const decision = decide(change.facts, inForce)
  const approvals = standingApprovals(change, actors, inForce.policy)
  return { ...change, decision, approvals, status: statusFor(change, decision, approvals) }
}

export function recordDecision(tx: Transaction, change: ChangeState, cause: Cause): Promise<void> {
  const { mode, score } = change.decision
  const data = { ...decisionData(change.decision), proof: proofOf(change.facts), cause }
  return recordOn(
    tx,
    change,
    'change.decided',
    `Decided "${change.title}": ${mode.replace('_', ' ')}, score ${score}`,
    data,
  )
}

export async function recordStatus(
  tx: Transaction,
  from: Status | null,
  change: ChangeState,
  cause: Cause,
): Promise<void> {
  if (from === change.status) return
  const data = { from, to: change.status, cause, approvals: change.approvals.map(({ actor }) => actor) }
  const move = `${from ?? 'new'} → ${change.status}`.replaceAll('_', ' ')
  await recordOn(tx, change, 'change.status', `"${change.title}": ${move}`, data)
}

const substance = (decision: Decision) => canonicalJson({ ...decisionData(decision), policyVersion: 0 })

/** Reassesses a change that something has happened to, saves it, and logs what that altered. */
export async function reconsider(
  tx: Transaction,
  before: ChangeState,
  situation: Situation,
  cause: Cause,
): Promise<ChangeState> {
  const change = reassess(before, situation)
  const decidedAnew = cause === 'evidence' || substance(change.decision) !== substance(before.decision)
  const untouched =
    (cause === 'policy' || cause === 'roles' || cause === 'mutants') &&
    !decidedAnew &&
    change.status === before.status
  if (!untouched) change.updatedAt = now()
  await updateChange(tx.db, change)
  if (decidedAnew) await recordDecision(tx, change, cause)
  await recordStatus(tx, before.status, change, cause)
  return change
}

/** A change under a lease keeps the decision it was leased on; it is reconsidered if that apply fails. */
export async function reconsiderOpenChanges(
  tx: Transaction,
  team: boolean,
  cause: 'policy' | 'roles',
  projectId?: string,
): Promise<void> {
  const situation = await readSituation(tx.db, team)
  for (const change of (await readChanges(tx.db, { statuses: openStatuses, projectId })).toReversed()) {
    if (change.leaseId === null) await reconsider(tx, change, situation, cause)
  }
}
