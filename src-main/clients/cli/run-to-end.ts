import type { Command } from 'commander'
import { isOpen } from '../../core/approvals/change-state.ts'
import type { Change } from '../../core/change.ts'
import { atLeast, type Severity } from '../../core/finding.ts'
import { FailedAfterWriting, Refusal } from '../../core/refusal.ts'
import type { Run } from '../../core/run.ts'
import { applyTogether, readyToApply } from './applying.ts'
import { awaitFollowUps } from './await-follow-ups.ts'
import { positiveNumber, writeReport } from './options.ts'
import { follow } from './progress.ts'
import { runText } from './run-text.ts'
import type { Answer, Session } from './session.ts'
import { plain } from './terminal.ts'

export interface RunOptions {
  apply?: boolean
  testCommand?: string
  timeLimit?: number
  report?: string
  sarif?: string
  failOn?: Severity
}

export const withRunOptions = (command: Command) =>
  command
    .option('--apply', 'apply the changes that are auto-approved, and list the rest')
    .option('--test-command <cmd>', "use this in place of the project's test command")
    .option(
      '--time-limit <seconds>',
      'for each search without a model, and again for the agent',
      positiveNumber,
    )
    .option('--report <file>', 'write a Markdown report')

/** Each with the command that takes it further. */
function leftToPeople(changes: Change[], applied: Change[]): string[] {
  const left = changes.filter((change) => isOpen(change) && !applied.includes(change))
  const toRead = readyToApply(changes).filter((change) => left.includes(change))
  const warned = toRead.map(
    ({ id, title, decision }) =>
      `${id} "${title}" was not applied. ${decision.mode === 'warning' ? decision.rationale[0] : 'It is not applied unattended.'}`,
  )
  const ids = toRead.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)).map(({ id }) => id)
  const waiting = left.filter((change) => !toRead.includes(change))
  return [
    ...warned,
    ...(ids.length > 0
      ? [
          `Read ${ids.length > 1 ? 'each' : 'it'} with "countersign show ID", and then: countersign apply ${ids.join(' ')}`,
        ]
      : []),
    ...waiting.map(({ id, title, status }) =>
      status === 'pending'
        ? `${id} "${title}" can't be applied yet. Read it with "countersign show ${id}", and then: countersign approve ${id} && countersign apply ${id}`
        : `${id} "${title}" can't be applied yet. "countersign show ${id}" says what is needed.`,
    ),
  ]
}

async function applyReady(session: Session, run: Run): Promise<Run> {
  // The changes of several agents are alternatives, with the best first.
  const changes = run.attempts ? run.changes.slice(0, 1) : run.changes
  const ready = readyToApply(changes, ({ decision }) => decision.mode === 'auto_approved')
  const messages = leftToPeople(changes, ready)
  try {
    if (ready.length > 0) await applyTogether(session, ready)
  } catch (error) {
    if (!(error instanceof Refusal) || error instanceof FailedAfterWriting) throw error
    messages.push(`Nothing was applied. ${error.message}`)
  }
  const now = await session.call('run.show', { id: run.id })
  return {
    ...now,
    notices: [...now.notices, ...messages.map((message) => ({ code: 'not_applied' as const, message }))],
  }
}

/** Follows a run, and then applies, reports and fails as the options say. */
export async function runToEnd(
  session: Session,
  start: () => Promise<Run>,
  options: RunOptions = {},
): Promise<Answer> {
  const proved = await follow(session, start)
  const ended = { ...proved, changes: await awaitFollowUps(session, proved.changes) }
  const stopped = ended.end === 'failed' || ended.end === 'cancelled'
  const run = options.apply && !stopped ? await applyReady(session, ended) : ended
  const written = [
    await writeReport(options.report, () => session.call('run.report', { id: run.id, format: 'markdown' })),
    await writeReport(options.sarif, () => session.call('run.report', { id: run.id, format: 'sarif' })),
  ].every(Boolean)
  const { failOn } = options
  const applied = new Set(run.changes.filter(({ status }) => status === 'applied').map(({ id }) => id))
  const open = run.findings.filter(({ dismissed, changeId }) => !dismissed && !applied.has(changeId ?? ''))
  const tooSevere = failOn !== undefined && open.some(({ severity }) => atLeast(severity, failOn))
  const cameToNothing =
    run.kind === 'task' && run.end !== 'done' && run.changes.every(({ status }) => status === 'skipped')
  if (stopped && session.options.json) console.error(plain(run.summary))
  return { json: run, text: runText(run), failed: stopped || tooSevere || cameToNothing || !written }
}
