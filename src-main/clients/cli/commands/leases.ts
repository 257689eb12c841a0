import type { Command } from 'commander'
import { statusLine } from '../change-text.ts'
import { inSession } from '../session.ts'
import { table } from '../terminal.ts'

export function addLeaseCommands(program: Command): void {
  const lease = program.command('lease').description('see and free applies that never reported back')
  lease
    .command('list')
    .description('list the applies and undos that are under way')
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('gate.leases', {})
        return {
          json,
          text:
            table(json.map(({ leaseId, kind, actor, at }) => [leaseId, kind, actor, at])) ||
            'None is under way.',
        }
      }),
    )
  lease
    .command('release <id>')
    .description('free one whose workstation is gone for good')
    .option('--reason <text>')
    .action((leaseId: string, { reason }: { reason?: string }, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('gate.release', { leaseId, reason })
        return { json, text: json.map(statusLine).join('\n') }
      }),
    )
}
