import type { Command } from 'commander'
import { collect, examples, positiveNumber } from '../options.ts'
import { type RunOptions, runToEnd, withRunOptions } from '../run-to-end.ts'
import { inSession, openToRun } from '../session.ts'

interface TaskOptions extends RunOptions {
  agent?: string[]
  file?: string[]
  openTest?: string[]
  finding?: string
  planOnly?: boolean
}

/** `src/cart.js`, or `src/cart.js:10-20` for a selection. */
function contextOf(reference: string) {
  const [, path = reference, start, end = start] = /^(.+):(\d+)(?:-(\d+))?$/.exec(reference) ?? []
  return start ? { path, startLine: Number(start), endLine: Number(end) } : { path }
}

const allowFlag = ['--allow', "say yes to an outside agent's requests for permission"] as const

export function addTaskCommands(program: Command): void {
  withRunOptions(
    program.command('task <text> [dir]').description('have the agent plan, make and prove a change'),
  )
    .option('--agent <name-or-command>', 'have this outside agent do it; with several, each does', collect)
    .option(...allowFlag)
    .option('--file <path[:from-to]>', 'give a file or some of its lines as context', collect)
    .option('--open-test <path>', 'let the agent edit this existing test', collect)
    .option('--finding <id>', 'the finding that it is to fix')
    .option('--plan-only', 'show the plan and its expected decision, and stop')
    .addHelpText(
      'after',
      examples(
        'task "add validation to the signup form" --file src/signup.js',
        'task "rename total to sum" --open-test test/cart.test.js',
        'task "fix the total" --agent opencode --agent qwen',
      ),
    )
    .action((request: string, folder: string | undefined, options: TaskOptions, command: Command) =>
      inSession(command, async (session) => {
        const input = {
          path: await openToRun(session, folder),
          request,
          agents: options.agent,
          context: options.file?.map(contextOf),
          openedTests: options.openTest,
          findingId: options.finding,
          planOnly: options.planOnly,
          testCommand: options.testCommand,
          timeLimitSeconds: options.timeLimit,
        }
        return runToEnd(session, () => session.call('run.task', input), options)
      }),
    )

  program
    .command('reply <id> <text>')
    .description('tell the agent what to do differently in a change')
    .option(...allowFlag)
    .addHelpText('after', examples('reply 3fa4c1 "keep the old name as an alias"'))
    .action((changeId: string, text: string, _options: object, command: Command) =>
      inSession(command, (session) => runToEnd(session, () => session.call('run.reply', { changeId, text }))),
    )

  program
    .command('write-test')
    .description('have the agent write a test that catches a mutant which no test noticed')
    .argument('<id>')
    .argument('[number]', 'which of the "Unnoticed" lines; by default the first', positiveNumber)
    .addHelpText('after', examples('write-test 3fa4c1', 'write-test 3fa4c1 2'))
    .action((changeId: string, survivor: number | undefined, _options: object, command: Command) =>
      inSession(command, (session) =>
        runToEnd(session, () => session.call('run.writeTest', { changeId, survivor })),
      ),
    )
}
