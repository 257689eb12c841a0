import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import type { CheckSettings } from '../../../core/check.ts'
import { messageOf, Refusal } from '../../../core/refusal.ts'
import { examples, readInputText } from '../options.ts'
import { withProgress } from '../progress.ts'
import { inSession, openToRun, type Session } from '../session.ts'
import { plain } from '../terminal.ts'

async function editChecks({ call }: Session, path: string, file: string) {
  const text = await readInputText(file)
  let given: Partial<CheckSettings>
  try {
    given = JSON.parse(text) as Partial<CheckSettings>
  } catch (error) {
    throw new Refusal('invalid', `${file} is not JSON: ${messageOf(error)}`)
  }
  const { settings } = await call('project.checks', { path })
  return call('project.setChecks', { path, settings: { ...settings, ...given } })
}

export function addProjectCommands(program: Command): void {
  program
    .command('trust [dir]')
    .description("let a folder's code be run")
    .option('--revoke', 'only analyse it from now on')
    .addOption(
      new Option(
        '--unsandboxed',
        'where no sandbox can start, also run code from patches, models and agents',
      ).conflicts('revoke'),
    )
    .action(
      (
        folder: string | undefined,
        { revoke, unsandboxed }: { revoke?: boolean; unsandboxed?: boolean },
        command: Command,
      ) =>
        inSession(command, async ({ call }) => {
          const json = await call('project.trust', { path: resolve(folder ?? '.'), trusted: !revoke })
          if (unsandboxed) await call('project.allowUnsandboxed', { path: json.path, agreed: true })
          const state = `${json.trusted ? 'trusted' : 'not trusted'}${unsandboxed ? ', with or without a sandbox' : ''}`
          return { json, text: plain(`${json.path} is ${state}.`) }
        }),
    )

  program
    .command('checks [dir]')
    .description("show or edit a project's check settings")
    .option('--set <file>', 'a JSON file with the settings to change; - is stdin')
    .option('--reset', 'go back to the detected ones')
    .addHelpText('after', examples('checks > checks.json', 'checks --set checks.json'))
    .action(
      (folder: string | undefined, { set, reset }: { set?: string; reset?: boolean }, command: Command) =>
        inSession(command, async (session) => {
          const path = resolve(folder ?? '.')
          if (reset) await session.call('project.setChecks', { path, settings: null })
          const json = await (set ? editChecks(session, path, set) : session.call('project.checks', { path }))
          return { json, text: JSON.stringify(json.settings, null, 2) }
        }),
    )

  program
    .command('install [dir]')
    .description("install a project's dependencies, in its own folder")
    .action((folder: string | undefined, _options: object, command: Command) =>
      inSession(command, async (session) => {
        const path = await openToRun(session, folder)
        const json = await withProgress(session, () => session.call('project.install', { path }), {
          terminal: true,
        })
        return { json, text: '', failed: json.exitCode !== 0 }
      }),
    )

  program
    .command('dismiss <finding> [dir]')
    .description('dismiss a finding by the start of its id, so that later reviews remember why')
    .option('--reason <text>')
    .option('--restore', 'bring it back')
    .action(
      (
        findingId: string,
        folder: string | undefined,
        { reason, restore }: { reason?: string; restore?: boolean },
        command: Command,
      ) => {
        if (Boolean(reason) === Boolean(restore)) command.error('error: give --reason TEXT, or --restore')
        return inSession(command, async ({ call }) => {
          const input = { path: resolve(folder ?? '.'), findingId }
          const found = await (reason
            ? call('finding.dismiss', { ...input, reason })
            : call('finding.restore', input))
          return {
            json: { findingId: found.findingId, dismissed: !restore },
            text: plain(`${found.rule} at ${found.path}:${found.line} is ${restore ? 'back' : 'dismissed'}.`),
          }
        })
      },
    )
}
