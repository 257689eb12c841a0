import { type Command, Option } from 'commander'
import { severities } from '../../../core/finding.ts'
import type { Scope } from '../../../core/project.ts'
import { count } from '../../../core/words.ts'
import { examples } from '../options.ts'
import { type RunOptions, runToEnd, withRunOptions } from '../run-to-end.ts'
import { type Answer, inSession, openToRun, type Session } from '../session.ts'
import { plain } from '../terminal.ts'

interface ReviewOptions extends RunOptions {
  fix: boolean
  repair: boolean
  regressions: boolean
  folder?: string
  uncommitted?: boolean
  since?: string
  estimate?: boolean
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

function review(session: Session, path: string, options: ReviewOptions): Promise<Answer> {
  const { fix, repair, regressions, testCommand, timeLimit: timeLimitSeconds } = options
  const input = {
    path,
    scope: scopeOf(options),
    fix,
    // Without a flag, the setting decides.
    repair: repair ? undefined : false,
    regressions: regressions ? undefined : false,
    testCommand,
    timeLimitSeconds,
  }
  return runToEnd(session, () => session.call('run.review', input), options)
}

const withReviewOptions = (command: Command) =>
  withRunOptions(command)
    .option('--no-fix', 'only report findings')
    .option('--no-repair', 'fix nothing by search: no test-guided repair, and no edit taken back')
    .option('--no-regressions', 'do not search the history for where tests began to fail')
    .option('--sarif <file>', 'write the findings as SARIF')
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 if a finding this severe remains').choices(severities),
    )

export function addReviewCommands(program: Command): void {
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
}
