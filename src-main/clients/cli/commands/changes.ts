import { sep } from 'node:path'
import { type Command, Option } from 'commander'
import { may } from '../../../core/approvals/roles.ts'
import { type Status, statuses } from '../../../core/change.ts'
import type { Project } from '../../../core/project.ts'
import { changeTable, changeText } from '../change-text.ts'
import { logsText } from '../check-text.ts'
import { examples, writeOutput } from '../options.ts'
import { inSession, openFolder, type Session } from '../session.ts'
import { plain } from '../terminal.ts'

/** A folder inside a project is a project of its own, which its user may not expect. */
async function noneIn({ call }: Session, { name, path }: Project): Promise<string> {
  const outer = (await call('project.recent', {})).find((other) => path.startsWith(other.path + sep))
  const next = outer
    ? `It lies inside ${outer.path}, whose changes are listed from there`
    : '"countersign prove" makes one of your work'
  return plain(`No changes in ${name}. ${next}; --all lists every project's.`)
}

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
          const project = everywhere ? null : await openFolder(session, folder)
          const changes = await session.call('change.list', {
            projectId: project?.id,
            status: options.status,
            awaitingMe: options.awaiting,
          })
          if (changes.length > 0) return { json: changes, text: changeTable(changes) }
          if (options.status || options.awaiting) return { json: changes, text: 'No change matches.' }
          return {
            json: changes,
            text: project ? await noneIn(session, project) : 'There are no changes yet.',
          }
        }),
    )

  program
    .command('show <id>')
    .description('show a change: its diff, proof and decision. The start of an id will do')
    .option('--logs', "show the checks' output in its place")
    .addOption(new Option('--reveal', 'show its secrets too, which is logged').conflicts('logs'))
    .action((id: string, { logs, reveal }: { logs?: boolean; reveal?: boolean }, command: Command) =>
      inSession(command, async ({ call, options }) => {
        if (logs) {
          const evidence = await call('change.evidence', { id })
          return { json: evidence, text: logsText(evidence?.checks ?? []) }
        }
        const change = await call('change.show', { id })
        if (reveal) {
          const { files, commands } = await call('change.reveal', { id, revision: change.revision })
          return {
            json: { ...change, commands, diff: files },
            text: changeText({ ...change, commands }, files),
          }
        }
        return {
          json: change,
          text: changeText(change, options.json ? [] : await call('change.diff', { id })),
        }
      }),
    )

  program
    .command('export <id>')
    .description(
      'export a change as a patch for "git am", as Markdown for a pull request, or as SARIF or JUnit XML',
    )
    .addOption(
      new Option('--format <format>').choices(['patch', 'markdown', 'sarif', 'junit']).default('patch'),
    )
    .option('--out <file>', 'by default stdout')
    .addHelpText(
      'after',
      examples('export 3fa4c1 | git am', 'export 3fa4c1 --format markdown --out pull-request.md'),
    )
    .action(
      (
        id: string,
        { format, out }: { format: 'patch' | 'markdown' | 'sarif' | 'junit'; out?: string },
        command: Command,
      ) =>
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
