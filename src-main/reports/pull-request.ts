import { roleLabels } from '../core/approvals/roles.ts'
import type { Change } from '../core/change.ts'
import type { EvidenceSummary } from '../core/evidence.ts'
import type { Failure } from '../core/failures.ts'
import { bullets, code, codeCell, fenced, joined, paragraphs, section, table, text } from './markdown.ts'
import { strengthText } from './strength.ts'
import { testsByCase } from './tests-by-case.ts'
import { decisionText, outcomeName, proofMeanings, statusName, testCountsText, timeOf } from './wording.ts'

function evidenceText(evidence: EvidenceSummary, failures: Failure[]): string {
  const { verdict, checks, scope, reportedBy, reportedByAgent } = evidence
  const checkRows = checks.map(({ command, outcome, sandbox }) => [
    codeCell(command),
    outcomeName(outcome),
    sandbox,
  ])
  return joined(
    bullets([
      ...verdict.reasons.map(text),
      `Tests: ${testCountsText(verdict.before)} → ${testCountsText(verdict.after)}`,
      ...(scope === 'provisional' ? ['Only the failing and related tests ran.'] : []),
      `Reported by ${text(reportedBy)}${reportedByAgent ? ', an agent' : ''}`,
    ]),
    testsByCase(verdict),
    strengthText(verdict),
    table(['Check', 'Outcome', 'Sandbox'], checkRows),
    ...failures.map(({ subject, why }) => joined(`Why ${code(subject)} fails:`, fenced(why, 'text'))),
  )
}

function approvalsText({ approvals, decision }: Change): string {
  if (decision.mode === 'blocked') return 'No approval can let this change be applied.'
  if (approvals.length === 0 && decision.approvalsNeeded === 0) return 'None needed.'
  return joined(
    `${approvals.length} given, ${decision.approvalsNeeded} needed.`,
    bullets(
      approvals.map(({ actor, role, at }) => `${text(actor)} (${roleLabels[role]}), ${timeOf(at)} UTC`),
    ),
  )
}

/** `diff` and the change's commands are shown as they are given, so mask them first. */
export function pullRequestMarkdown(change: Change, diff: string, failures: Failure[] = []): string {
  const { decision, evidence, commands } = change
  const guardrails = decision.guardrails.map(({ label, passed, summary }) => [
    text(label),
    passed ? 'passed' : '**failed**',
    text(summary),
  ])
  const markdown = joined(
    `# ${text(change.title)}`,
    paragraphs(change.reason),
    bullets([
      `**Author:** ${text(change.author.name)}, requested by ${text(change.requester)}`,
      `**Status:** ${statusName(change.status)}${change.stale ? `, and stale: ${text(change.stale)}` : ''}`,
      `**Digest of revision ${change.revision}:** ${code(change.digest)}`,
    ]),
    section('Proof', `**${proofMeanings[change.proof]}.**`, evidence && evidenceText(evidence, failures)),
    section(
      'Decision',
      `**${decisionText(decision)}.**`,
      bullets(decision.rationale.map(text)),
      table(['Guardrail', 'Result', 'Detail'], guardrails),
    ),
    section('Approvals', approvalsText(change)),
    section('Commands to run after applying', commands.length > 0 && fenced(commands.join('\n'), 'sh')),
    section('Diff', diff && fenced(diff, 'diff')),
  )
  return `${markdown}\n`
}
