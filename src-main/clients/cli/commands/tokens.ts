import type { Command } from 'commander'
import { examples } from '../options.ts'
import { inSession } from '../session.ts'
import { table } from '../terminal.ts'

export function addTokenCommands(program: Command): void {
  const token = program
    .command('token')
    .description('manage tokens for the API, MCP and COUNTERSIGN_TOKEN')
    .addHelpText('after', examples('token create --for developer', 'token create --for agent'))

  token
    .command('create')
    .description('create a token. It is shown this once')
    .requiredOption('--for <actor>', 'an actor; "agent", or a new id with --owner, adds an agent')
    .option('--owner <actor>', 'the person whom a new agent belongs to')
    .option('--label <text>')
    .action((options: { for: string; owner?: string; label?: string }, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('token.create', options)
        return { json, text: json.token }
      }),
    )
  token
    .command('list')
    .description('list the tokens, without their secrets')
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('token.list', {})
        const rows = json.map((entry) => [
          entry.id,
          entry.for,
          entry.revokedAt ? 'revoked' : 'active',
          entry.label,
        ])
        return { json, text: table(rows) || 'There are no tokens.' }
      }),
    )
  token
    .command('revoke <id>')
    .description('revoke a token')
    .action((id: string, _options: object, command: Command) =>
      inSession(command, async ({ call }) => ({
        json: await call('token.revoke', { id }),
        text: 'The token is revoked.',
      })),
    )
}
