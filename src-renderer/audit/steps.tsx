import type { ReactNode } from 'react'
import type { AuditAction, AuditEvent } from '../../src-main/core/audit/audit-event.ts'
import type { Cause, GateEventData } from '../../src-main/core/audit/gate-events.ts'
import { Badge } from '../components/badge.tsx'
import { count, shortHash } from '../components/format.ts'
import { modeLabels, proofLabels, statusLabels, type Tone } from '../components/labels.ts'

const tones: Partial<Record<AuditAction, Tone>> = {
  'change.proposed': 'accent',
  'change.revised': 'accent',
  'run.started': 'accent',
  'run.ended': 'accent',
  'change.approved': 'sign',
  'apply.done': 'good',
  'incident.off': 'good',
  'change.changes_requested': 'warn',
  'change.stale': 'warn',
  'undo.done': 'warn',
  'policy.edited': 'warn',
  'store.reset': 'warn',
  'secret.revealed': 'warn',
  'store.loss_accepted': 'bad',
  'change.rejected': 'bad',
  'apply.failed': 'bad',
  'undo.failed': 'bad',
  'incident.on': 'bad',
  'action.refused': 'bad',
}

export const toneOf = ({ action }: AuditEvent): Tone => tones[action] ?? 'neutral'

const causes: Record<Cause, string> = {
  revision: 'a new revision',
  evidence: 'new evidence',
  mutants: 'its mutants',
  policy: 'a policy edit',
  roles: 'a change of roles',
  approve: 'an approval',
  reject: 'a rejection',
  request_changes: 'a request for changes',
  skip: 'a skip',
  apply: 'an apply',
  undo: 'an undo',
}

const Words = ({ parts }: { parts: (string | false)[] }) => <span>{parts.filter(Boolean).join(' · ')}</span>

const revision = ({ revision, digest, paths, commands }: GateEventData['change.proposed']) => (
  <Words
    parts={[
      `Revision ${revision}`,
      `digest ${shortHash(digest)}`,
      paths.length === 1 ? paths[0]! : count(paths.length, 'file'),
      commands.length > 0 && count(commands.length, 'command'),
    ]}
  />
)

/** The risk engine's steps, in the order that it takes them. */
function decision(decided: GateEventData['change.decided']) {
  const { mode, score, factors, guardrails, matchedRules, approvalsNeeded, policyVersion, cause } = decided
  const failed = guardrails.filter(({ passed }) => !passed).map(({ id }) => id)
  const passing = `${guardrails.length - failed.length} of ${guardrails.length} pass`
  return (
    <dl className="engine-steps">
      <dt>Rules</dt>
      <dd>{matchedRules.map(({ effect, glob }) => `${effect} ${glob}`).join(' · ') || 'None matches'}</dd>
      <dt>Guardrails</dt>
      <dd>{failed.length > 0 ? `${passing}; failed: ${failed.join(', ')}` : passing}</dd>
      <dt>Risk {score}</dt>
      <dd>{factors.map(({ label, points }) => `${label} ${points < 0 ? '' : '+'}${points}`).join(' · ')}</dd>
      <dt>Mode</dt>
      <dd>
        <Badge {...modeLabels[mode]} />{' '}
        <Words
          parts={[
            approvalsNeeded > 0 && count(approvalsNeeded, 'approval'),
            `policy version ${policyVersion}`,
            `after ${causes[cause]}`,
          ]}
        />
      </dd>
    </dl>
  )
}

const comment = (vote: { comment: string }) => vote.comment && <q>{vote.comment}</q>
const failure = ({ detail }: { detail: string }) => detail

const steps: { [Action in keyof GateEventData]?: (data: GateEventData[Action]) => ReactNode } = {
  'change.proposed': revision,
  'change.revised': revision,
  'change.evidence': ({ proof, fixed, regressed, checks }) => (
    <>
      <Badge {...proofLabels[proof]} />{' '}
      <Words
        parts={[
          `${count(fixed, 'test')} fixed`,
          `${regressed} regressed`,
          `${count(checks.length, 'check')} run`,
        ]}
      />
    </>
  ),
  'change.decided': decision,
  'change.status': ({ from, to, cause }) => (
    <>
      {from ? <Badge {...statusLabels[from]} /> : <Badge label="New" tone="neutral" />} →{' '}
      <Badge {...statusLabels[to]} /> after {causes[cause]}
    </>
  ),
  'change.approved': (vote) =>
    (vote.selfApproval || vote.comment) && (
      <>
        {vote.selfApproval && <Badge label="Self-approval" tone="warn" />} {comment(vote)}
      </>
    ),
  'change.rejected': comment,
  'change.changes_requested': comment,
  'change.skipped': comment,
  'change.stale': ({ reason }) => reason,
  'apply.started': ({ decision, together }) => (
    <>
      <Badge {...modeLabels[decision.mode]} />{' '}
      <Words
        parts={[
          `Decided again: risk ${decision.score}`,
          together.length > 1 && `${together.length} changes together`,
          `policy version ${decision.policyVersion}`,
        ]}
      />
    </>
  ),
  'apply.done': ({ files, approvals, untested, unsandboxed }) => (
    <Words
      parts={[
        `${count(files.length, 'file')} written`,
        approvals.length > 0 && `approved by ${approvals.map(({ actor }) => actor).join(' and ')}`,
        untested && 'untested',
        unsandboxed && 'checked without a sandbox',
      ]}
    />
  ),
  'apply.failed': failure,
  'undo.failed': failure,
  'policy.edited': ({ note, loosened }) =>
    (note || loosened.length > 0) && <Words parts={[note, ...loosened]} />,
}

/** What the gate weighed or did at this event, if there is more to it than its summary. */
export function stepOf({ action, data }: AuditEvent): ReactNode {
  const describe = steps[action as keyof GateEventData] as ((data: unknown) => ReactNode) | undefined
  try {
    return describe?.(data)
  } catch {
    // A log that has been tampered with must still be readable.
    return <Badge label="Its data is damaged" tone="bad" />
  }
}
