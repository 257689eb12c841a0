import { attemptRows } from '../../core/attempt-facts.ts'
import { type Finding, type Severity, worstFirst } from '../../core/finding.ts'
import { describeRegression } from '../../core/regression.ts'
import type { Notice, Run } from '../../core/run.ts'
import { count } from '../../core/words.ts'
import { changeTable, section } from './change-text.ts'
import { paint, plain, type Style, table } from './terminal.ts'

const FINDINGS_SHOWN = 50

const severityStyles: Record<Severity, Style> = {
  low: 'dim',
  medium: 'yellow',
  high: 'red',
  critical: ['red', 'bold'],
}

/** What takes the place of the button that the window shows beside a notice. */
const flagHints: Partial<Record<Notice['code'], string>> = {
  no_tests: ' --test-command names one for this run.',
  baseline_broken: ' --verbose shows it.',
}

function findingLines(findings: readonly Finding[]): string[] {
  const open = findings.filter((finding) => !finding.dismissed).toSorted(worstFirst)
  const lines = open
    .slice(0, FINDINGS_SHOWN)
    .map(({ id, severity, path, line, message, rule, changeId, fixed, unconfirmed }) => {
      const fix = changeId ? paint('green', ` ${fixed ? 'fixed by' : 'has a fix in'} ${changeId}`) : ''
      return `${paint(severityStyles[severity], severity.padEnd(8))} ${plain(`${path}:${line}  ${message}`)}${unconfirmed ? paint('yellow', ' (unconfirmed)') : ''} ${paint('dim', `${rule}, id ${id}`)}${fix}`
    })
  const rest = open.length - lines.length
  return rest > 0 ? [...lines, `and ${rest} more; --report FILE lists them all`] : lines
}

export function planText({ plan }: Run): string[] {
  if (!plan) return []
  return section('Plan', [
    plain(plan.summary),
    ...plan.steps.map((step, index) => plain(`${index + 1}. ${step}`)),
    plain(`Files: ${plan.files.join(', ') || 'none named'}`),
    ...plan.commands.map((command) => plain(`$ ${command}`)),
    plain(
      `The gate expects: ${plan.decision.mode}, score ${plan.decision.score}. ${plan.decision.rationale.join(' ')}`,
    ),
  ])
}

function changesText({ attempts = [], changes }: Run): string[] {
  if (changes.length === 0) return []
  if (attempts.length < 2) return section('Changes', [changeTable(changes)])
  const rows = [
    ['', ...attempts.map(({ agent }, index) => `${index + 1}. ${agent}`)],
    ['Change', ...attempts.map(({ changeId }) => changeId ?? '')],
    ...attemptRows(attempts, changes),
  ]
  return section('Ranked by proof', [table(rows)])
}

function nextStep({ changes }: Run): string[] {
  const open = changes.find(({ status }) => status === 'approved' || status === 'pending')
  if (!open) return []
  return [
    paint(
      'dim',
      `Read one with "countersign show ${open.id}". Nothing is written to the folder until "countersign apply".`,
    ),
  ]
}

function noteLines({ notices, leftOut, model, usage }: Run): string[] {
  const lines = notices.map(({ code, message }) => message + (flagHints[code] ?? ''))
  if (leftOut.length > 0)
    lines.push(`${count(leftOut.length, 'file')} not read; --report FILE says which and why.`)
  const tokens = `${count(usage.inputTokens, 'token')} in, ${usage.outputTokens.toLocaleString('en-US')} out`
  if (model) lines.push(`${model.name} at ${model.host}: ${tokens}.`)
  return lines.map(plain)
}

export function runText(run: Run): string {
  return [
    ...planText(run),
    ...section('Findings', findingLines(run.findings)),
    ...section('Regressions', (run.regressions ?? []).map(describeRegression).map(plain)),
    ...changesText(run),
    ...section('Notes', noteLines(run)),
    ...section(`Ended: ${run.end?.replace('_', ' ')}`, [plain(run.summary)]),
    ...nextStep(run),
  ].join('\n\n')
}
