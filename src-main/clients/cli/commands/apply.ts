import { resolve } from 'node:path'
import type { Command } from 'commander'
import { Refusal } from '../../../core/refusal.ts'
import { applyTogether, readyInFolder } from '../applying.ts'
import { statusLine } from '../change-text.ts'
import { examples } from '../options.ts'
import { inSession, openFolder, type Session } from '../session.ts'
import { plain } from '../terminal.ts'

interface ApplyOptions {
  digest?: string
  all?: boolean
  dir?: string
}

async function chosenChanges(session: Session, ids: string[], { all, dir }: ApplyOptions) {
  if (!all) return Promise.all(ids.map((id) => session.call('change.show', { id })))
  const project = await openFolder(session, dir)
  const changes = await session.call('change.list', { projectId: project.id })
  const ready = readyInFolder(changes, project)
  if (ready.length === 0)
    throw new Refusal(
      'not_found',
      'No change in this project is ready to apply. "countersign list" shows where each stands.',
    )
  return ready
}

export function addApplyCommands(program: Command): void {
  program
    .command('apply [ids...]')
    .description("write approved changes to the project's folder, all or nothing")
    .option('--digest <digest>', 'refuse if the change has moved on from this revision')
    .option('--all', "every one of the project's changes that is ready")
    .option('--dir <dir>', 'the folder, when it is not the one that the change was made in')
    .addHelpText('after', examples('apply 3fa4c1', 'apply --all'))
    .action(async (ids: string[], options: ApplyOptions, command: Command) => {
      if (ids.length > 0 === Boolean(options.all)) command.error('error: name the changes, or give --all')
      if (options.digest !== undefined && ids.length !== 1)
        command.error('error: --digest goes with one change')
      await inSession(command, async (session) => {
        const chosen = (await chosenChanges(session, ids, options)).map((change) => ({
          ...change,
          digest: options.digest ?? change.digest,
        }))
        const folder = options.dir ?? (options.all ? '.' : undefined)
        const { changes, commands } = await applyTogether(session, chosen, folder && resolve(folder))
        const failed = commands.find(({ exitCode }) => exitCode !== 0)
        if (failed)
          console.error(
            plain(`The files were applied, but "${failed.command}" failed, and no later command was run.`),
          )
        return {
          json: ids.length === 1 ? changes[0] : changes,
          text: changes.map(statusLine).join('\n'),
          failed: Boolean(failed),
        }
      })
    })

  program
    .command('undo <id>')
    .description('put back the files of an applied change, and of those applied with it')
    .action((id: string, _options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const undone = await call('change.undo', { id })
        const commands = undone.some((change) => change.commands.length > 0)
          ? ['What its commands did is not undone.']
          : []
        return {
          json: await call('change.show', { id }),
          text: [...undone.map(statusLine), ...commands].join('\n'),
        }
      }),
    )
}
