import { roleLabels } from '../../core/approvals/roles.ts'
import type { AuditEvent } from '../../core/audit/audit-event.ts'
import type { Change } from '../../core/change.ts'
import type { EvidenceSummary } from '../../core/evidence.ts'
import type { Failure } from '../../core/failures.ts'
import { rewriteReasons, testGroups } from '../../core/test-groups.ts'
import { count } from '../../core/words.ts'
import {
  decisionText,
  outcomeName,
  proofMeanings,
  sandboxText,
  statusName,
  testCountsText,
  timeOf,
} from '../wording.ts'
import { type Block, eventTable, facts, table } from './blocks.ts'
import { exceptionsOf } from './exceptions.ts'

const TESTS_NAMED = 20

export interface ChangeRecord {
  /** With its commands masked. */
  change: Change
  /** Masked. */
  diff: string
  failures: Failure[]
  /** Worked out again from the stored bytes. */
  digest: string
  /** All of its events, whatever the report's filter. */
  timeline: AuditEvent[]
}

/** From the log, which says who approved at the time, even if they have since lost the role. */
function approversOf({ change, timeline }: ChangeRecord): string {
  const approvals = timeline.filter(
    ({ action, data }) => action === 'change.approved' && data.revision === change.revision,
  )
  const lines = approvals.map(({ actor, role, identity, at, data }) => {
    const notes = [
      roleLabels[role],
      identity === 'demo' && 'demo identity',
      data.selfApproval && 'self-approval',
    ]
    return `${actor} (${notes.filter(Boolean).join(', ')}), ${timeOf(at)}`
  })
  const needsNone = change.decision.approvalsNeeded === 0 && change.decision.mode !== 'blocked'
  return lines.join('\n') || (needsNone ? 'None needed' : 'None')
}

/** The bullet tells a new test from the rest of a long name that wrapped. */
function testList(ids: string[]): string {
  const lines = ids.slice(0, TESTS_NAMED).map((id) => `• ${id}`)
  if (ids.length > TESTS_NAMED) lines.push(`and ${count(ids.length - TESTS_NAMED, 'more test')}`)
  return lines.join('\n')
}

function evidenceFacts({ verdict, checks, scope, reportedBy, reportedByAgent }: EvidenceSummary) {
  const ran = checks.map(
    ({ command, outcome, sandbox }) => `${command}: ${outcomeName(outcome)}, ${sandboxText(sandbox)}`,
  )
  const partly = scope === 'provisional' ? ' (only the failing and related tests)' : ''
  return {
    'Why that proof': verdict.reasons.join('\n'),
    Tests: `${testCountsText(verdict.before)} → ${testCountsText(verdict.after)}${partly}`,
    ...Object.fromEntries(
      testGroups(verdict).map(({ title, meaning, tests }) => [
        `${title} (${tests.length})`,
        `${meaning}:\n${testList(tests)}`,
      ]),
    ),
    Checks: ran.join('\n'),
    'Reported by': reportedByAgent ? `${reportedBy}, an agent` : reportedBy,
  }
}

function* testDetails({ change, failures }: ChangeRecord): Generator<Block> {
  for (const { test, why, diff } of change.evidence?.verdict.rewrites.slice(0, TESTS_NAMED) ?? []) {
    yield { type: 'label', text: 'A rewritten test' }
    yield facts({ Test: test, Why: rewriteReasons[why] })
    // Lines before the first hunk header would be drawn as a file's header.
    if (diff) yield { type: 'diff', text: `@@\n${diff}` }
  }
  if (failures.length === 0) return
  yield { type: 'label', text: 'What fails, and why' }
  yield table(
    { 'Test or check': 30, Why: 70 },
    failures.map(({ subject, why }) => [subject, why]),
  )
}

function decisionFacts({ decision }: Change) {
  const failed = decision.guardrails.filter(({ passed }) => !passed)
  return {
    Decision: decisionText(decision),
    Why: decision.rationale.join('\n'),
    'Score factors': decision.factors
      .map(({ label, points }) => `${points < 0 ? '' : '+'}${points}  ${label}`)
      .join('\n'),
    Guardrails: [
      `${decision.guardrails.length - failed.length} of ${decision.guardrails.length} passed`,
      ...failed.map(({ label, summary }) => `Failed: ${label}. ${summary}`),
    ].join('\n'),
  }
}

/** A change's tables are not chained, so what they say is held against its events, which are. */
export function differencesFromLog({ change, digest, timeline }: ChangeRecord): string[] {
  const last = (...actions: string[]) => timeline.findLast(({ action }) => actions.includes(action))?.data
  const agrees = {
    diff: digest === last('change.proposed', 'change.revised')?.digest,
    status: change.status === last('change.status')?.to,
    decision: change.decision.mode === last('change.decided')?.mode,
  }
  return Object.entries(agrees).flatMap(([part, same]) => (same ? [] : [part]))
}

export function* changeBlocks(record: ChangeRecord): Generator<Block> {
  const { change, diff, timeline } = record
  const exceptions = [...new Set(timeline.flatMap(exceptionsOf))]
  yield { type: 'heading', text: `${change.id} · ${change.title}` }
  for (const part of differencesFromLog(record))
    yield {
      type: 'callout',
      tone: 'bad',
      text: `Do not rely on the ${part} below: it is not the one that the log records.`,
    }
  if (exceptions.length > 0)
    yield { type: 'callout', tone: 'bad', text: `Exceptions: ${exceptions.join('; ')}.` }
  yield facts({
    Status: statusName(change.status) + (change.stale ? `, and stale: ${change.stale}` : ''),
    Project: change.project && `${change.project.name} (${change.project.id.slice(0, 8)})`,
    Reason: change.reason,
    Author: `${change.author.name}, requested by ${change.requester}`,
    Approvers: approversOf(record),
    Proof: proofMeanings[change.proof],
    ...(change.evidence && evidenceFacts(change.evidence)),
    ...decisionFacts(change),
    Commands: change.commands.join('\n'),
    'Proved in place':
      change.work &&
      `Against ${change.work.base.name} (${change.work.base.commit}). Applying or undoing it writes no file.`,
    'Based on commit': change.git && [change.git.commit, change.git.branch].filter(Boolean).join(' on '),
    [`Digest of revision ${change.revision}`]: change.digest,
  })
  yield* testDetails(record)
  if (diff) {
    yield { type: 'label', text: `Diff${change.bare ? ' as the patch showed it' : ''}, with secrets masked` }
    yield { type: 'diff', text: diff }
  }
  yield { type: 'label', text: 'Timeline' }
  const untitled = (summary: string) =>
    summary.replace(`"${change.title}"`, summary.startsWith('"') ? 'Status' : 'it')
  yield eventTable(timeline.map((event) => ({ ...event, summary: untitled(event.summary) })))
}
