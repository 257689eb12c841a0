import type { Command } from 'commander'
import { examples, readInputText } from '../options.ts'
import { print, signIn, withService } from '../session.ts'
import { askSecret, plain } from '../terminal.ts'

/** Never an argument, which other programs could read. */
async function givenToken(): Promise<string> {
  if (process.env.COUNTERSIGN_TOKEN) return process.env.COUNTERSIGN_TOKEN
  return process.stdin.isTTY ? askSecret('Token: ') : readInputText('-')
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
}
