import type { Command } from 'commander'
import { examples } from '../options.ts'
import { inSession } from '../session.ts'
import { table } from '../terminal.ts'

export function addAgentsCommand(program: Command): void {
  program
    .command('agents')
    .description('list the outside agents that "task --agent" knows by name, and which are installed')
    .addHelpText('after', examples('agents', 'task "fix the total" --agent opencode'))
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const agents = await call('agent.list', {})
        const rows = agents.map(({ id, name, path, install }) => [id, name, path ?? `needs "${install}"`])
        return { json: agents, text: table(rows) }
      }),
    )
}
