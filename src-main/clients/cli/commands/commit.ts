import { resolve } from 'node:path'
import type { Command } from 'commander'
import { count } from '../../../core/words.ts'
import type { Output } from '../../../host/use-cases.ts'
import { rowsText } from '../case-text.ts'
import { collect, examples } from '../options.ts'
import { withProgress } from '../progress.ts'
import { inSession } from '../session.ts'
import { indent, paint, plain } from '../terminal.ts'

interface CommitOptions {
  message?: string[]
  digest?: string
  dir?: string
}

function commitText({
  commit,
  branch,
  subject,
  base,
  files,
  signer,
  identity,
  notes,
}: Output<'change.commit'>) {
  const [from, to] = [base.slice(0, 10), commit.slice(0, 10)]
  const rows = rowsText([
    [
      'Holds',
      'reset',
      [files > 0 ? count(files, 'file') : 'only the signature, since the work was committed already'],
    ],
    ['Signer', 'reset', [signer, ...(identity === 'demo' ? ['under demo identity'] : [])]],
    ['Verify', 'reset', [`countersign verify-range ${from}..${to} --signer ${signer}`]],
    ['Note', 'yellow', notes.map(plain)],
  ])
  const heading = `${paint('green', 'Committed')} ${plain(`${to}${branch ? ` on ${branch}` : ''}:`)} ${paint('bold', subject)}`
  return [heading, ...rows.map(indent)].join('\n')
}

export function addCommitCommand(program: Command): void {
  program
    .command('commit <id>')
    .summary('commit an approved change, with a signed statement of its proof')
    .description(
      'Commit an approved change that was applied or proved in place, with a signed statement of its proof and approvals. Other staged and unstaged work stays as it is. Work that is already committed gets an empty commit that signs it.',
    )
    .option(
      '-m, --message <text>',
      "the commit's message, by default the change's title; repeat it for more paragraphs",
      collect,
    )
    .option('--digest <digest>', 'refuse if the change has moved on from this revision')
    .option('--dir <dir>', 'the folder, when it is not the one that the change was made in')
    .addHelpText('after', examples('commit 3fa4c1', 'commit 3fa4c1 -m "fix: count an emoji as two columns"'))
    .action((id: string, { message, digest, dir }: CommitOptions, command: Command) =>
      inSession(command, async (session) => {
        const request = { id, digest, path: dir && resolve(dir), message: message?.join('\n\n') }
        const json = await withProgress(session, () => session.call('change.commit', request), {
          terminal: true,
        })
        return { json, text: commitText(json) }
      }),
    )
}
