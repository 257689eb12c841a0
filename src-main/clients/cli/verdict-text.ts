import type { Change } from '../../core/change.ts'
import { type CheckResult, testCheckOf } from '../../core/check.ts'
import type { Proof, Verdict } from '../../core/evidence.ts'
import { count } from '../../core/words.ts'
import { caseRows, type Row, rowsText } from './case-text.ts'
import { modeStyles } from './change-text.ts'
import { checkRows, failureOf } from './check-text.ts'
import type { Session } from './session.ts'
import { strengthRows } from './strength-text.ts'
import { indent, paint, plain, type Style } from './terminal.ts'

const WIDTH = 80

const headings: Record<Proof, [string, Style]> = {
  proven: ['Proven', 'green'],
  passing: ['Passing', 'cyan'],
  failing: ['Failing', 'red'],
  untested: ['Untested', 'yellow'],
}

/** The spaces that put `right` at the end of a line that starts with `left`. */
const gap = (left: string, right: string) => ' '.repeat(Math.max(2, WIDTH - left.length - right.length))

function heading({ proof, title, files }: Change): string {
  const [word, style] = headings[proof]
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0)
  const size = `${count(files.length, 'file')}, +${sum('added')} -${sum('removed')}`
  return `${paint(style, `${word}:`)} ${paint('bold', title)}${gap(`${word}: ${title}`, size)}${size}`
}

function testsSentence({ after, added, fixed, stillFailing }: Verdict): string[] {
  if (!after) return []
  const counted = (amount: number, one: string, many: string) =>
    amount > 0 ? [count(amount, one, many)] : []
  const proving = new Set(fixed).intersection(new Set(added)).size
  const fail = (amount: number) => `${amount === 1 ? 'fails' : 'fail'} without this change`
  const which = proving === added.length ? '' : `${proving} of them `
  // One that is no proof may not pass on the old code either: it may not load there, or be fooled by a shortcut.
  const noProof = added.length === 1 ? 'does not prove this change' : 'none of them proves this change'
  const news = proving === 0 ? noProof : which + fail(proving)
  const totals = [
    count(after.passed, 'passes', 'pass'),
    ...counted(after.failed, 'fails', 'fail'),
    ...counted(after.skipped, 'is skipped', 'are skipped'),
    ...counted(after.loadErrors, 'file does not load', 'files do not load'),
  ]
  const sentences = [
    totals.join(', '),
    ...counted(stillFailing.length, 'failed before too', 'failed before too'),
    ...counted(added.length, 'is new', 'are new').map((start) => `${start}, and ${news}`),
    ...counted(fixed.length - proving, `old test ${fail(1)}`, `old tests ${fail(2)}`),
    ...(added.length + fixed.length === 0 ? ['None is new, and none is fixed'] : []),
  ]
  return [sentences.join('. ')]
}

export function decisionRow({ id, status, decision, approvals, work }: Change): Row {
  const missing = decision.approvalsNeeded - approvals.length
  const approvers = approvals.map(({ actor }) => actor).join(' and ')
  const needs =
    status === 'pending'
      ? `needs ${count(missing, approvers ? 'more approval' : 'approval')}`
      : status === 'approved'
        ? approvers
          ? `approved by ${approvers}`
          : 'needs no approval'
        : status.replace('_', ' ')
  const text = plain(needs === decision.mode ? needs : `${decision.mode}, ${needs}`)
  const next = `countersign ${status === 'approved' ? (work ? 'commit' : 'apply') : 'show'} ${id}`
  const why = decision.mode === 'auto_approved' ? [] : decision.rationale.map((line) => paint('dim', line))
  return ['Decision', modeStyles[decision.mode], [text + gap(' '.repeat(13) + text, next) + next, ...why]]
}

export function proofRows({ id, evidence }: Change, checks: CheckResult[], shown = 5): Row[] {
  if (!evidence) return [['Tests', 'yellow', ['No check ran']]]
  const { verdict } = evidence
  const totals = testsSentence(verdict)
  const good = verdict.proof === 'proven' || verdict.proof === 'passing'
  const detail = {
    tests: shown,
    diffLines: 8,
    failureOf: (test: string) => failureOf(testCheckOf(checks), test),
  }
  const cases = caseRows(verdict, detail).map(([label, style, lines]): Row =>
    label === 'Rewritten' && lines.length === 0 && verdict.after
      ? [label, 'reset', ['none']]
      : [label, style, lines],
  )
  const failed = checks.some(({ outcome }) => outcome !== 'passed')
  return [
    ['Tests', 'reset', totals],
    ['Why', 'reset', good && totals.length > 0 && !failed ? [] : verdict.reasons.map(plain)],
    ...cases,
    ...checkRows(checks, verdict),
    ...strengthRows(verdict, shown),
    ['Logs', 'reset', failed ? [`countersign show ${id} --logs`] : []],
  ]
}

/** The short answer to "can I trust this change?". `show` has the rest. */
export async function verdictText({ call, options }: Session, change: Change): Promise<string> {
  const failed = !options.json && change.evidence?.checks.some(({ outcome }) => outcome !== 'passed')
  const evidence = failed ? await call('change.evidence', { id: change.id }) : null
  const rows = [...proofRows(change, evidence?.checks ?? []), decisionRow(change)]
  return [heading(change), ...rowsText(rows).map(indent)].join('\n')
}
