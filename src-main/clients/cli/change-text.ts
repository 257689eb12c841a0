import { structuredPatch } from 'diff'
import { isOpen } from '../../core/approvals/change-state.ts'
import type { Change, Comment, FileDiff } from '../../core/change.ts'
import type { Decision, Hit, Mode } from '../../core/decisions/decision.ts'
import type { Verdict } from '../../core/evidence.ts'
import { count } from '../../core/words.ts'
import { caseRows, diffLine, firstOf, type Row, rowsText } from './case-text.ts'
import { strengthRows } from './strength-text.ts'
import { indent, paint, plain, type Style, table } from './terminal.ts'

const TESTS_SHOWN = 30

export const modeStyles: Record<Mode, Style> = {
  auto_approved: 'green',
  warning: 'yellow',
  approval_required: 'magenta',
  blocked: 'red',
}

const voteVerbs: Record<Comment['vote'], string> = {
  approve: 'approved',
  reject: 'rejected',
  request_changes: 'requested changes to',
  skip: 'skipped',
}

export const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`${paint('bold', heading)}\n${indent(lines.join('\n'))}`] : []

const tick = (passed: boolean) => (passed ? paint('green', '✓') : paint('red', '✗'))

export function changeTable(changes: readonly Change[]): string {
  const rows = changes.map(({ id, status, stale, proof, decision, author, title }) => [
    id,
    stale ? `${status} (stale)` : status,
    proof,
    `${decision.mode} ${decision.score}`,
    author.engine,
    title,
  ])
  return table([['ID', 'STATUS', 'PROOF', 'DECISION', 'BY', 'TITLE'], ...rows])
}

export function hitText({ path, line, command, detail }: Hit): string {
  const place = path && `${path}${line ? `:${line}` : ''}`
  return plain([place, command, detail].filter(Boolean).join(': '))
}

export function decisionText({
  mode,
  score,
  rationale,
  factors,
  guardrails,
  matchedRules,
}: Decision): string[] {
  return [
    ...section('Why this decision', [
      `${paint(modeStyles[mode], mode)}, score ${score}`,
      ...rationale.map(plain),
    ]),
    ...section(
      'Score',
      factors.map(({ points, label, detail }) => plain(`${`+${points}`.padStart(4)}  ${label}: ${detail}`)),
    ),
    ...section(
      'Matched rules',
      matchedRules.map(({ effect, glob, paths, reason }) =>
        plain(`${effect} ${glob} (${paths.join(', ')}): ${reason}`),
      ),
    ),
    ...section(
      'Guardrails',
      guardrails.flatMap(({ passed, label, summary, hits }) => [
        `${tick(passed)} ${plain(`${label}: ${summary}`)}`,
        ...hits.map((hit) => `    ${hitText(hit)}`),
      ]),
    ),
  ]
}

function verdictLines(verdict: Verdict): string[] {
  const cases = caseRows(verdict, { tests: TESTS_SHOWN, diffLines: Infinity })
  const unsettled: Row[] = [
    ['Still fail', 'dim', firstOf(verdict.stillFailing, TESTS_SHOWN, plain)],
    ['Flaky', 'dim', firstOf(verdict.flaky, TESTS_SHOWN, plain)],
  ]
  return [
    ...verdict.reasons.map(plain),
    ...rowsText([...cases, ...unsettled, ...strengthRows(verdict, TESTS_SHOWN)]),
  ]
}

function fileDiffText({ path, renamedFrom, kind, before, after, hidden, added, removed }: FileDiff): string {
  const heading = paint(
    'bold',
    `${renamedFrom ? `${renamedFrom} → ` : ''}${path} (${kind}, +${added} −${removed})`,
  )
  const patch = hidden
    ? null
    : structuredPatch('', '', before ?? '', after ?? '', '', '', { context: 3, timeout: 5000 })
  if (!patch) return `${heading}\n  Not shown: ${hidden ?? 'too many changed lines'}.`
  const hunks = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    paint('cyan', `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
    ...lines.map(diffLine),
  ])
  return [heading, ...hunks].join('\n')
}

/** The status, with the approvals behind it. */
export function standing({ status, approvals, decision }: Change): string {
  if (status === 'pending')
    return `pending, with ${approvals.length} of ${count(decision.approvalsNeeded, 'approval')}`
  if (status !== 'approved') return status.replace('_', ' ')
  const approvers = approvals.map(({ actor }) => actor).join(' and ')
  return approvers ? `approved by ${approvers}` : 'approved, as the policy asks for no approval'
}

export const commentText = ({ actor, vote, revision, text }: Comment) =>
  plain(`${actor} ${voteVerbs[vote]} revision ${revision}${text && `: ${text}`}`)

export function changeText(change: Change, diff: readonly FileDiff[]): string {
  const { id, title, revision, digest, author, requester, evidence } = change
  const about = [
    `${paint('yellow', id)} ${paint('bold', title)}`,
    plain(standing(change)),
    plain(`revision ${revision}; author: ${author.name}; requester: ${requester}`),
    paint('dim', `digest ${digest}`),
    ...(change.work
      ? [plain(`proved in place, against ${change.work.base.name} (${change.work.base.commit.slice(0, 10)})`)]
      : []),
    ...(change.dependsOn.length > 0 ? [`depends on ${change.dependsOn.join(', ')}`] : []),
    ...(change.stale ? [paint('red', `Stale: ${change.stale}`)] : []),
  ]
  return [
    about.join('\n'),
    ...(change.reason ? [indent(plain(change.reason))] : []),
    ...diff.map(fileDiffText),
    ...section(
      "Commands, run after it is applied. They can't be undone",
      change.commands.map((command) => plain(`$ ${command}`)),
    ),
    ...section(`Proof: ${change.proof}`, evidence ? verdictLines(evidence.verdict) : ['No check ran.']),
    ...decisionText(change.decision),
    ...section('Comments', change.comments.map(commentText)),
    ...section(
      isOpen(change) ? 'To apply it' : 'Requirements',
      change.requirements.map(({ met, label, detail }) => `${tick(met)} ${plain(`${label}: ${detail}`)}`),
    ),
  ].join('\n\n')
}

/** Where a change stands after an action on it. */
export function statusLine(change: Change): string {
  const verb = change.status === 'changes_requested' ? 'has' : 'is'
  const recorded =
    change.work && change.applyId ? ' That is only a record: your files were left as they are.' : ''
  return plain(`${change.id} "${change.title}" ${verb} ${standing(change)}.${recorded}`)
}
