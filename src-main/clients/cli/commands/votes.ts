import type { Command } from 'commander'
import type { Change } from '../../../core/change.ts'
import { statusLine } from '../change-text.ts'
import { examples } from '../options.ts'
import { follow } from '../progress.ts'
import { type Answer, inSession } from '../session.ts'
import { plain } from '../terminal.ts'

interface VoteOptions {
  digest?: string
  comment?: string
}

const answerWith = (change: Change): Answer => ({ json: change, text: statusLine(change) })

export function addVoteCommands(program: Command): void {
  const voteCommand = (name: string, description: string) =>
    program
      .command(`${name} <id>`)
      .description(description)
      .option('--digest <digest>', 'refuse if the change has moved on from this revision')
      .option('--comment <text>')
      .addHelpText('after', examples(`${name} 3fa4c1 --as lead --comment "See the null case"`))

  const descriptions = {
    approve: "approve a change's latest revision",
    reject: 'reject a change for good',
    skip: 'drop a change of your own',
  }
  for (const vote of ['approve', 'reject', 'skip'] as const) {
    voteCommand(vote, descriptions[vote]).action((id: string, options: VoteOptions, command: Command) =>
      inSession(command, async ({ call }) => answerWith(await call(`change.${vote}`, { id, ...options }))),
    )
  }

  voteCommand(
    'request-changes',
    'ask for a new revision; with a model set, the agent answers the comment',
  ).action((id: string, options: VoteOptions, command: Command) =>
    inSession(command, async (session) => {
      const { run, whyNoRun } = await session.call('change.sendBack', { id, ...options })
      console.error(plain(run ? (await follow(session, async () => run)).summary : (whyNoRun ?? '')))
      return answerWith(await session.call('change.show', { id }))
    }),
  )
}
