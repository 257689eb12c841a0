import type { Command } from 'commander'
import { isOpen } from '../../core/approvals/change-state.ts'
import { atLeast, type Severity } from '../../core/finding.ts'
import { FailedAfterWriting, messageOf, Refusal } from '../../core/refusal.ts'
import type { Run } from '../../core/run.ts'
import { count } from '../../core/words.ts'
import { applyTogether, readyToApply } from './applying.ts'
import { awaitMutants } from './await-mutants.ts'
import { positiveNumber, writeOutput } from './options.ts'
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
    .option('--apply', 'apply the changes that need no approval')
    .option('--test-command <cmd>', "use this in place of the project's test command")
    .option('--time-limit <seconds>', 'for test-guided repair, and again for the agent', positiveNumber)
    .option('--report <file>', 'write a Markdown report')

async function applyReady(session: Session, run: Run): Promise<Run> {
  const ready = readyToApply(run.changes)
  const left = run.changes.filter(isOpen).length - ready.length
  const messages =
    left > 0
      ? [`${count(left, 'change')} can't be applied yet. "countersign show ID" says what is needed.`]
      : []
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

/** Says so and returns false if it fails, since the run itself is still worth printing. */
async function writeReport(session: Session, { id }: Run, format: 'markdown' | 'sarif', file?: string) {
  try {
    if (file) await writeOutput(file, await session.call('run.report', { id, format }))
    return true
  } catch (error) {
    console.error(plain(messageOf(error)))
    return false
  }
}

/** Follows a run, and then applies, reports and fails as the options say. */
export async function runToEnd(
  session: Session,
  start: () => Promise<Run>,
  options: RunOptions = {},
): Promise<Answer> {
  const proved = await follow(session, start)
  const ended = { ...proved, changes: await awaitMutants(session, proved.changes) }
  const stopped = ended.end === 'failed' || ended.end === 'cancelled'
  const run = options.apply && !stopped ? await applyReady(session, ended) : ended
  const written = [
    await writeReport(session, run, 'markdown', options.report),
    await writeReport(session, run, 'sarif', options.sarif),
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
