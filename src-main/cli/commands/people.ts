import { type Command, Option } from 'commander'
import { type Actor, type Role, roles } from '../../core/actor.ts'
import { examples, readInputText } from '../options.ts'
import { type Answer, credentialsFor, inSession } from '../session.ts'
import { prompt, table } from '../terminal.ts'

const actorRow = ({ id, role, name, demo, owner }: Actor) => [
  id,
  role,
  name,
  demo ? 'demo identity' : owner ? `belongs to ${owner}` : '',
]

const actorAnswer = (actor: Actor): Answer => ({ json: actor, text: table([actorRow(actor)]) })

/** Never an argument, which other programs could read. */
export async function newPassphrase(id: string): Promise<string> {
  if (process.stdin.isTTY) return prompt(`New passphrase for ${id}: `, { hidden: true })
  return (await readInputText('-')).replace(/\r?\n$/, '')
}

function addActors(program: Command): void {
  const actor = program
    .command('actor')
    .description('manage actors. A new passphrase is asked for, or read from stdin')
    .addHelpText('after', examples('actor add ops --role admin', 'actor passphrase --as ops'))
  const role = () => new Option('--role <role>').choices(roles)

  actor
    .command('list')
    .description('list the actors')
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('actor.list', {})
        return { json, text: table(json.map(actorRow)) }
      }),
    )
  actor
    .command('add <id>')
    .description('add an actor. The first real admin retires the demo actors')
    .addOption(role().makeOptionMandatory())
    .option('--name <name>')
    .option('--owner <actor>', 'for an agent: the person it belongs to')
    .action((id: string, options: { role: Role; name?: string; owner?: string }, command: Command) =>
      inSession(command, async ({ call }) => {
        // On a team's server, people sign in with tokens.
        const byToken = options.role === 'agent' || (await call('actor.me', {})).team
        const passphrase = byToken ? undefined : await newPassphrase(id)
        return actorAnswer(await call('actor.add', { id, ...options, passphrase }))
      }),
    )
  actor
    .command('edit <id>')
    .description("change an actor's role, name or passphrase")
    .addOption(role())
    .option('--name <name>')
    .option('--passphrase', 'set a new one')
    .action((id: string, options: { role?: Role; name?: string; passphrase?: boolean }, command: Command) =>
      inSession(command, async ({ call }) =>
        actorAnswer(
          await call('actor.edit', {
            id,
            ...options,
            passphrase: options.passphrase ? await newPassphrase(id) : undefined,
          }),
        ),
      ),
    )
  actor
    .command('passphrase')
    .description(
      'change your own passphrase. The current one is asked for, or read from COUNTERSIGN_PASSPHRASE',
    )
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call, actor: { id } }) => {
        const current =
          credentialsFor(id).passphrase ??
          (process.stdin.isTTY ? await prompt('Current passphrase: ', { hidden: true }) : '')
        const json = await call('actor.changePassphrase', { current, passphrase: await newPassphrase(id) })
        return { json, text: 'Your passphrase is changed.' }
      }),
    )
  actor
    .command('remove <id>')
    .description('remove an actor, with their agents and tokens')
    .action((id: string, _options: object, command: Command) =>
      inSession(command, async ({ call }) => ({
        json: await call('actor.remove', { id }),
        text: `Removed ${id}.`,
      })),
    )
}

function addTokens(program: Command): void {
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

export function addPeopleCommands(program: Command): void {
  addActors(program)
  addTokens(program)
}
