import type { Command } from 'commander'
import { verdictThenFollowUp } from '../await-follow-ups.ts'
import { examples, wholeNumber } from '../options.ts'
import { withProgress } from '../progress.ts'
import { inSession } from '../session.ts'

export function addKeepTestCommand(program: Command): void {
  program
    .command('keep-test')
    .description("keep a difference in a change's behaviour as a test")
    .argument('<id>')
    .argument('[number]', 'which of the "Behaviour" lines; by default the first', wholeNumber(1, 1000))
    .addHelpText('after', examples('keep-test 3fa4c1', 'keep-test 3fa4c1 2'))
    .action((id: string, difference: number | undefined, _options: object, command: Command) =>
      inSession(command, async (session) => {
        const kept = await withProgress(session, () => session.call('change.keepTest', { id, difference }))
        return verdictThenFollowUp(session, kept, {}, () => false)
      }),
    )
}
