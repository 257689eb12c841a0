import { resolve } from 'node:path'
import type { Command } from 'commander'
import { count, firstFew } from '../../../core/words.ts'
import type { Output } from '../../../host/use-cases.ts'
import { section } from '../change-text.ts'
import { examples, readInputText } from '../options.ts'
import { inSession, print, signIn, withService } from '../session.ts'
import { askSecret, paint, plain } from '../terminal.ts'

/** Never an argument, which other programs could read. */
async function givenToken(): Promise<string> {
  if (process.env.COUNTERSIGN_TOKEN) return process.env.COUNTERSIGN_TOKEN
  return process.stdin.isTTY ? askSecret('Token: ') : readInputText('-')
}

function coverageText({
  covered,
  project,
  files,
  changes,
  uncovered,
  uncoveredCount,
}: Output<'range.verify'>) {
  const signed = changes.map(({ id, title, approvers, absent }) => {
    const by = approvers.length > 0 ? `approved by ${approvers.join(' and ')}` : 'needed no approval'
    return plain(
      `${id} "${title}", ${by}${absent.length > 0 ? `; the range lacks its edits to ${firstFew(absent)}` : ''}`,
    )
  })
  const lines = uncovered.map(({ path, line, problem }) =>
    plain(`${path}${line ? `:${line}` : ''}: ${problem}`),
  )
  const rest = uncoveredCount - lines.length
  const noneFound = `No approved change to ${project.name} fits this range. Check that this is the right gate, and that the clone is not shallow.`
  return [
    ...section('Signed', signed),
    ...section('Not signed', rest > 0 ? [...lines, `and ${rest} more`] : lines),
    covered
      ? paint('green', `Every edit in ${count(files, 'file')} is covered by an approved revision.`)
      : paint(
          'red',
          'The range holds edits that no approved revision covers. Propose them, and have them approved.',
        ),
    ...(!covered && changes.length === 0 ? [plain(noneFound)] : []),
  ].join('\n\n')
}

export function addTeamCommands(program: Command): void {
  program
    .command('connect <url>')
    .description(
      "use a team's server as this computer's gate. The token comes from COUNTERSIGN_TOKEN or stdin",
    )
    .addHelpText('after', examples('connect https://countersign.example.com'))
    .action((url: string, _options: object, command: Command) =>
      withService(command, {}, async (service, options) => {
        const from = options.as ? await signIn(service, options.as) : null
        const actor = await service.connect({ url, token: await givenToken() }, 'cli', from)
        const text = `Connected to ${actor.server} as ${actor.id} (${actor.role}). Commands read the token from COUNTERSIGN_TOKEN.`
        print({ json: { url: actor.server, actor }, text: plain(text) }, options)
      }),
    )

  program
    .command('disconnect')
    .description("go back to this computer's own gate")
    .action((_options: object, command: Command) =>
      withService(command, {}, async (service, options) => {
        await service.disconnect('cli')
        print({ json: { url: null }, text: 'This computer uses its own gate.' }, options)
      }),
    )

  program
    .command('verify-range <base..head> [dir]')
    .description('fail if a git range holds edits that no approved revision covers')
    .addHelpText('after', examples('verify-range origin/main..HEAD'))
    .action((range: string, folder: string | undefined, _options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('range.verify', { path: resolve(folder ?? '.'), range })
        return { json, text: coverageText(json), failed: !json.covered }
      }),
    )
}
