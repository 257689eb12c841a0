import { Argument, type Command } from 'commander'
import { examples } from '../options.ts'
import { inSession } from '../session.ts'
import { plain } from '../terminal.ts'

export function addIncidentCommand(program: Command): void {
  program
    .command('incident')
    .description('switch incident mode, which stops running work and refuses runs, approvals and applies')
    .addArgument(new Argument('[state]', 'leave it out to see the state').choices(['on', 'off']))
    .option('--reason <text>')
    .addHelpText('after', examples('incident on --reason "Leaked deploy key"', 'incident off'))
    .action((state: string | undefined, { reason }: { reason?: string }, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await (state
          ? call('incident.set', { enabled: state === 'on', reason })
          : call('incident.show', {}))
        return {
          json,
          text: plain(
            json.enabled ? `Incident mode is on. ${json.reason ?? ''}`.trimEnd() : 'Incident mode is off.',
          ),
        }
      }),
    )
}
