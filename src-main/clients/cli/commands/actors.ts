import { type Command, Option } from 'commander'
import { type Actor, type Role, roles } from '../../../core/actor.ts'
import { examples, readInputText } from '../options.ts'
import { type Answer, credentialsFor, inSession } from '../session.ts'
import { askSecret, table } from '../terminal.ts'

const actorRow = ({ id, role, name, demo, owner }: Actor) => [
  id,
  role,
  name,
  demo ? 'demo identity' : owner ? `belongs to ${owner}` : '',
]

const actorAnswer = (actor: Actor): Answer => ({ json: actor, text: table([actorRow(actor)]) })

/** Never an argument, which other programs could read. */
async function newPassphrase(id: string): Promise<string> {
  if (process.stdin.isTTY) return askSecret(`New passphrase for ${id}: `)
  return (await readInputText('-')).replace(/\r?\n$/, '')
}

export function addActorCommands(program: Command): void {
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
          (process.stdin.isTTY ? await askSecret('Current passphrase: ') : '')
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
