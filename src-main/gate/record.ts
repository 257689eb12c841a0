import type { ChangeState } from '../core/approvals/change-state.ts'
import type { DecisionData, EvidenceData, GateEventData } from '../core/audit/gate-events.ts'
import type { Decision } from '../core/decisions/decision.ts'
import type { EvidenceSummary } from '../core/evidence.ts'
import type { Transaction } from '../store/store.ts'

type Action = keyof GateEventData

export const now = (): string => new Date().toISOString()

export function record<A extends Action>(
  tx: Transaction,
  action: A,
  summary: string,
  data: GateEventData[A],
  projectId: string | null = null,
): Promise<void> {
  return tx.record({ action, summary, data, projectId })
}

/** An event about a change, at its latest revision unless `data` names another. */
export function recordOn<A extends Action>(
  tx: Transaction,
  { id, project, runId, revision, digest }: ChangeState,
  action: A,
  summary: string,
  data: Omit<GateEventData[A], 'revision' | 'digest'>,
): Promise<void> {
  return tx.record({
    action,
    summary,
    changeId: id,
    projectId: project?.id ?? null,
    runId,
    data: { revision, digest, ...data },
  })
}

export const decisionData = (decision: Decision): DecisionData => ({
  mode: decision.mode,
  score: decision.score,
  approvalsNeeded: decision.approvalsNeeded,
  policyVersion: decision.policyVersion,
  factors: decision.factors.map(({ id, label, points }) => ({ id, label, points })),
  guardrails: decision.guardrails.map(({ id, passed }) => ({ id, passed })),
  matchedRules: decision.matchedRules.map(({ glob, effect }) => ({ glob, effect })),
})

export const evidenceData = ({
  verdict,
  scope,
  treeHash,
  checks,
  reportedBy,
  reportedByAgent,
}: EvidenceSummary): EvidenceData => ({
  proof: verdict.proof,
  scope,
  treeHash,
  fixed: verdict.fixed.length,
  regressed: verdict.regressed.length,
  vanished: verdict.vanished.length,
  checks: checks.map(({ kind, outcome, sandbox }) => ({ kind, outcome, sandbox })),
  reportedBy,
  reportedByAgent,
})
