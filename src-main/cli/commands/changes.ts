import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { type Status, statuses } from '../../core/change.ts'
import { may } from '../../core/roles.ts'
import { changeTable, changeText } from '../change-text.ts'
import { examples, writeOutput } from '../options.ts'
import { withProgress } from '../progress.ts'
import { inSession, projectIdOf } from '../session.ts'
import { plain } from '../terminal.ts'

export function addChangeCommands(program: Command): void {
  program
    .command('list [dir]')
    .description("list a project's changes, newest first")
    .option('--all', 'of every project')
    .option('--awaiting', 'only those that await this actor')
    .addOption(new Option('--status <status>').choices(statuses))
    .addHelpText('after', examples('list', 'list --all --awaiting --as lead'))
    .action(
      (
        folder: string | undefined,
        options: { all?: boolean; awaiting?: boolean; status?: Status },
        command: Command,
      ) =>
        inSession(command, async (session) => {
          const everywhere = options.all || !may(session.actor.role, 'read')
          const projectId = everywhere ? undefined : await projectIdOf(session, folder ?? '.')
          const changes = await session.call('change.list', {
            projectId,
            status: options.status,
            awaitingMe: options.awaiting,
          })
          const none = `No changes${everywhere ? '' : ' in this project'}. "countersign review" looks for some; --all lists every project's.`
          return { json: changes, text: changes.length > 0 ? changeTable(changes) : none }
        }),
    )

  program
    .command('show <id>')
    .description('show a change: its diff, proof and decision. The start of an id will do')
    .action((id: string, _options: object, command: Command) =>
      inSession(command, async ({ call, options }) => {
        const change = await call('change.show', { id })
        return {
          json: change,
          text: changeText(change, options.json ? [] : await call('change.diff', { id })),
        }
      }),
    )

  program
    .command('prove <id> [dir]')
    .description("run a change's checks again, on the folder as it is now")
    .action((id: string, folder: string | undefined, _options: object, command: Command) =>
      inSession(command, async (session) => {
        // A bare patch may name no project to be found by.
        const given = folder ?? ((await session.call('change.show', { id })).project ? undefined : '.')
        const change = await withProgress(session, () =>
          session.call('change.prove', { id, path: given && resolve(given) }),
        )
        return { json: change, text: changeText(change, []) }
      }),
    )

  program
    .command('export <id>')
    .description('export a change as a patch for "git am", or as Markdown for a pull request')
    .addOption(new Option('--format <format>').choices(['patch', 'markdown']).default('patch'))
    .option('--out <file>', 'by default stdout')
    .addHelpText(
      'after',
      examples('export 3fa4c1 | git am', 'export 3fa4c1 --format markdown --out pull-request.md'),
    )
    .action((id: string, { format, out }: { format: 'patch' | 'markdown'; out?: string }, command: Command) =>
      inSession(command, async ({ call }) => {
        const text = await call('change.export', { id, format })
        if (out) await writeOutput(out, text)
        return {
          json: { format, text },
          text: out ? `Wrote ${out}` : process.stdout.isTTY ? plain(text) : text,
        }
      }),
    )

  program
    .command('ask <id> <question>')
    .description("ask about a change's decision")
    .addHelpText('after', examples('ask 3fa4c1 "what would lower the risk?"'))
    .action((id: string, question: string, _options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('change.ask', { id, question })
        return { json, text: plain(json.answer) }
      }),
    )
}
