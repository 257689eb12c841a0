import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { verdictThenFollowUp } from '../await-follow-ups.ts'
import { collect, examples, readInput } from '../options.ts'
import { withProgress } from '../progress.ts'
import { fallsShort, type Required, requireOption } from '../requirement.ts'
import { inSession, openToRun } from '../session.ts'

interface ProposeOptions {
  patch?: string
  git?: string
  title?: string
  reason?: string
  command?: string[]
  verify: boolean
  revises?: string
  require?: Required
}

export function addProposeCommand(program: Command): void {
  program
    .command('propose [dir]')
    .description('send a patch through the gate')
    .addOption(new Option('--patch <file>', 'a git or unified diff; - is stdin').conflicts('git'))
    .option('--git <base..head>', 'take the diff from a git range')
    .option('--title <text>', "by default the patch's subject")
    .option('--reason <text>', "by default the patch's message")
    .option('--command <cmd>', 'a command to run after it is applied; may be repeated', collect)
    .option('--no-verify', 'skip the checks; the change then needs approval')
    .option('--revises <id>', 'make it a new revision of this change')
    .addOption(requireOption())
    .addHelpText(
      'after',
      examples('propose --patch fix.patch', 'propose --git main..feature --command "npm install"'),
    )
    .action(async (folder: string | undefined, options: ProposeOptions, command: Command) => {
      const { patch, git: gitRange, title, reason, command: commands, verify, revises } = options
      if (!patch && !gitRange) command.error('error: give --patch FILE or --git BASE..HEAD')
      const patchBase64 = patch ? (await readInput(patch)).toString('base64') : undefined
      await inSession(command, async (session) => {
        const path = verify ? await openToRun(session, folder) : resolve(folder ?? '.')
        const input = { path, patchBase64, gitRange, title, reason, commands, verify, revises }
        const change = await withProgress(session, () => session.call('change.propose', input))
        return verdictThenFollowUp(
          session,
          change,
          options,
          (last) => options.require !== undefined && fallsShort(last, options.require),
        )
      })
    })
}
