import { type Command, Option } from 'commander'
import { isOpen } from '../../core/approvals/change-state.ts'
import { atLeast, severities, type Severity } from '../../core/finding.ts'
import type { Scope } from '../../core/project.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import type { Run } from '../../core/run.ts'
import { count } from '../../core/words.ts'
import { collect, examples, positiveNumber, writeOutput } from '../options.ts'
import { follow } from '../progress.ts'
import { runText } from '../run-text.ts'
import { type Answer, inSession, openToRun, type Session } from '../session.ts'
import { plain } from '../terminal.ts'
import { applyTogether, readyToApply } from './verdicts.ts'

interface RunOptions {
  apply?: boolean
  testCommand?: string
  timeLimit?: number
  report?: string
  sarif?: string
  failOn?: Severity
}

interface ReviewOptions extends RunOptions {
  fix: boolean
  repair: boolean
  folder?: string
  uncommitted?: boolean
  since?: string
  estimate?: boolean
}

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
    if (!(error instanceof Refusal)) throw error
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

async function conclude(session: Session, ended: Run, options: RunOptions): Promise<Answer> {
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

function scopeOf({ folder, uncommitted, since }: ReviewOptions): Scope {
  if (folder) return { kind: 'folder', path: folder }
  if (since) return { kind: 'since', ref: since }
  return { kind: uncommitted ? 'uncommitted' : 'all' }
}

async function estimate(session: Session, path: string, scope: Scope): Promise<Answer> {
  const json = await session.call('run.estimate', { path, scope })
  const { model, filesScanned } = json
  const sent =
    model &&
    `${count(model.files.length, 'file')} would go to ${model.name} at ${model.host}: about ${count(model.tokens, 'token')}.`
  const text = [
    ...(model?.files ?? []),
    `${count(filesScanned, 'file')} to review.`,
    sent ?? 'No model is set, so nothing would be sent.',
  ]
  return { json, text: plain(text.join('\n')) }
}

async function review(session: Session, path: string, options: ReviewOptions): Promise<Answer> {
  const { fix, repair, testCommand, timeLimit: timeLimitSeconds } = options
  const input = {
    path,
    scope: scopeOf(options),
    fix,
    repair: repair && undefined,
    testCommand,
    timeLimitSeconds,
  }
  return conclude(session, await follow(session, () => session.call('run.review', input)), options)
}

const withRunOptions = (command: Command) =>
  command
    .option('--apply', 'apply the changes that need no approval')
    .option('--test-command <cmd>', "use this in place of the project's test command")
    .option('--time-limit <seconds>', 'for test-guided repair, and again for the agent', positiveNumber)
    .option('--report <file>', 'write a Markdown report')

const withReviewOptions = (command: Command) =>
  withRunOptions(command)
    .option('--no-fix', 'only report findings')
    .option('--no-repair', 'leave out test-guided repair')
    .option('--sarif <file>', 'write the findings as SARIF')
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 if a finding this severe remains').choices(severities),
    )

/** `src/cart.js`, or `src/cart.js:10-20` for a selection. */
function contextOf(reference: string) {
  const [, path = reference, start, end = start] = /^(.+):(\d+)(?:-(\d+))?$/.exec(reference) ?? []
  return start ? { path, startLine: Number(start), endLine: Number(end) } : { path }
}

export function addRunCommands(program: Command): void {
  withReviewOptions(
    program.command('review [dir]').description('find problems, fix them in a workspace, and prove each fix'),
  )
    .addOption(
      new Option('--folder <path>', 'review only this folder of the project').conflicts([
        'uncommitted',
        'since',
      ]),
    )
    .addOption(new Option('--uncommitted', 'review only uncommitted work').conflicts('since'))
    .option('--since <ref>', 'review only what changed since this git ref')
    .option('--estimate', 'say what would be sent to which host, and stop')
    .addHelpText(
      'after',
      examples(
        'review',
        'review --no-fix --fail-on high --sarif findings.sarif',
        'review --since main --base-url http://localhost:11434/v1 --model qwen3-coder',
      ),
    )
    .action((folder: string | undefined, options: ReviewOptions, command: Command) =>
      inSession(command, async (session) =>
        options.estimate
          ? estimate(session, folder ?? '.', scopeOf(options))
          : review(session, await openToRun(session, folder), options),
      ),
    )

  withReviewOptions(program.command('demo').description('review a fresh copy of the demo project')).action(
    (options: ReviewOptions, command: Command) =>
      inSession(command, async (session) => {
        const { path } = await session.call('project.openDemo', {})
        console.error(`The demo is in ${path}`)
        return review(session, path, options)
      }),
  )

  withRunOptions(
    program.command('task <text> [dir]').description('have the agent plan, make and prove a change'),
  )
    .option('--file <path[:from-to]>', 'give a file or some of its lines as context', collect)
    .option('--open-test <path>', 'let the agent edit this existing test', collect)
    .option('--finding <id>', 'the finding that it is to fix')
    .option('--plan-only', 'show the plan and its expected decision, and stop')
    .addHelpText(
      'after',
      examples(
        'task "add validation to the signup form" --file src/signup.js',
        'task "rename total to sum" --open-test test/cart.test.js',
      ),
    )
    .action(
      (
        request: string,
        folder: string | undefined,
        options: RunOptions & { file?: string[]; openTest?: string[]; finding?: string; planOnly?: boolean },
        command: Command,
      ) =>
        inSession(command, async (session) => {
          const input = {
            path: await openToRun(session, folder),
            request,
            context: options.file?.map(contextOf),
            openedTests: options.openTest,
            findingId: options.finding,
            planOnly: options.planOnly,
            testCommand: options.testCommand,
            timeLimitSeconds: options.timeLimit,
          }
          return conclude(session, await follow(session, () => session.call('run.task', input)), options)
        }),
    )

  program
    .command('reply <id> <text>')
    .description('tell the agent what to do differently in a change')
    .addHelpText('after', examples('reply 3fa4c1 "keep the old name as an alias"'))
    .action((changeId: string, text: string, _options: object, command: Command) =>
      inSession(command, async (session) =>
        conclude(session, await follow(session, () => session.call('run.reply', { changeId, text })), {}),
      ),
    )
}
