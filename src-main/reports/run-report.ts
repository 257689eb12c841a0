import type { Change } from '../core/change.ts'
import { type Finding, worstFirst } from '../core/finding.ts'
import type { LeftOut } from '../core/project.ts'
import { describeRegression } from '../core/regression.ts'
import type { Run, RunEnd } from '../core/run.ts'
import { count, firstFew } from '../core/words.ts'
import { bullets, code, codeCell, joined, paragraphs, section, table, text } from './markdown.ts'
import { testsByCase } from './tests-by-case.ts'
import { modeNames, sandboxText, statusName, testCountsText, timeOf } from './wording.ts'

const PATHS_FOR_A_REASON = 50

const endings: Record<RunEnd, string> = {
  done: 'Done',
  cancelled: 'Cancelled',
  over_budget: 'Stopped: over budget',
  stuck: 'Stopped: stuck',
  failed: 'Failed',
}

function facts({
  id,
  end,
  startedAt,
  endedAt,
  requester,
  model,
  usage,
  unanswered,
  filesScanned,
}: Run): string {
  const seconds = endedAt && Math.round((Date.parse(endedAt) - Date.parse(startedAt)) / 1000)
  const cost = usage.dollars === undefined ? '' : `, about US$${usage.dollars.toFixed(4)}`
  const tokens = [usage.inputTokens, usage.outputTokens].map((amount) => amount.toLocaleString('en-US'))
  const estimated = unanswered
    ? `. That includes about ${count(unanswered.tokens, 'token')} that were sent and got no answer`
    : ''
  return bullets([
    `**Outcome:** ${end ? endings[end] : 'Still running'}${seconds ? `, after ${count(seconds, 'second')}` : ''}`,
    `**Run:** ${code(id)}, started ${timeOf(startedAt)} UTC by ${text(requester)}`,
    `**Scanned:** ${count(filesScanned, 'file')}`,
    `**Model:** ${model ? `${text(model.name)} at ${text(model.host)}` : 'none'}`,
    `**Tokens used:** ${tokens[0]} in, ${tokens[1]} out${cost}${estimated}`,
  ])
}

function proofOf({ title, evidence }: Change): string | null {
  if (!evidence) return null
  const problems = evidence.checks.flatMap(({ problem }) => problem ?? [])
  const reasons = new Set([...evidence.verdict.reasons, ...problems])
  return joined(`### ${text(title)}`, bullets([...reasons].map(text)), testsByCase(evidence.verdict))
}

function testsSection({ tests, testCheck, changes, end }: Run): string {
  const results = `**${testCountsText(tests.before)} → ${tests.outdated ? 'not run on the changes as they are now' : testCountsText(tests.after)}**`
  return section(
    'Tests',
    tests.before || tests.after
      ? `Before → after, with this run's changes: ${results}`
      : end === 'done'
        ? 'No test ran.'
        : 'No run of the tests had finished.',
    testCheck && `Command: ${code(testCheck.command)}, ${sandboxText(testCheck.sandbox)}.`,
    ...changes.map(proofOf),
  )
}

function changeRow({ id, title, author, proof, decision, status }: Change): string[] {
  const mode = `${modeNames[decision.mode]} (${decision.score})`
  return [code(id), text(title), text(author.name), proof, mode, statusName(status)]
}

const fileRows = ({ id, files, status }: Change) =>
  files.map(({ path, kind, renamedFrom, binary, added, removed }) => [
    codeCell(path),
    renamedFrom ? `renamed from ${codeCell(renamedFrom)}` : kind,
    binary ? 'binary' : `+${added} −${removed}`,
    code(id),
    status === 'applied' ? 'yes' : 'no',
  ])

function findingRow({
  severity,
  category,
  path,
  line,
  rule,
  message,
  changeId,
  fixed,
  gone,
  dismissed,
  unconfirmed,
}: Finding): string[] {
  const state = changeId
    ? `${fixed ? 'fixed by' : 'fix in'} ${code(changeId)}`
    : gone
      ? 'its line has changed since'
      : 'open'
  return [
    severity,
    category,
    codeCell(`${path}:${line}`),
    `${text(message)} (${codeCell(rule)})`,
    dismissed
      ? `dismissed by ${text(dismissed.actor)}: ${text(dismissed.reason)}`
      : `${state}${unconfirmed ? ', unconfirmed' : ''}`,
  ]
}

function leftOutList(leftOut: LeftOut[]): string {
  const groups = [...Map.groupBy(leftOut, ({ reason }) => reason)].map(([reason, files]) => {
    const paths = files.map(({ path }) => code(path))
    return `${text(reason)} (${files.length}): ${firstFew(paths, PATHS_FOR_A_REASON)}`
  })
  return bullets(groups)
}

export function runReport(run: Run): string {
  const findings = run.findings.toSorted(worstFirst).map(findingRow)
  const report = joined(
    `# ${run.kind === 'review' ? 'Review of' : 'Task in'} ${text(run.project.name)}`,
    paragraphs(run.summary),
    facts(run),
    section('Request', paragraphs(run.request ?? '')),
    section('Plan', paragraphs(run.plan?.summary ?? ''), bullets(run.plan?.steps.map(text) ?? [])),
    section('Notices', bullets(run.notices.map(({ message }) => text(message)))),
    testsSection(run),
    section('Regressions', bullets((run.regressions ?? []).map(describeRegression).map(text))),
    section(
      'Changes',
      table(['Id', 'Title', 'Author', 'Proof', 'Decision', 'Status'], run.changes.map(changeRow)),
    ),
    section(
      'Files changed',
      table(['File', 'Edit', 'Lines', 'Change', 'Applied'], run.changes.flatMap(fileRows)) || 'None.',
    ),
    section('Findings', table(['Severity', 'Category', 'Where', 'What', 'State'], findings) || 'None.'),
    section('What was checked', bullets(run.checked.map(text))),
    section('Files not read', leftOutList(run.leftOut) || 'None.'),
  )
  return `${report}\n`
}
