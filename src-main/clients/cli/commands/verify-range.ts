import { resolve } from 'node:path'
import type { Command } from 'commander'
import { count, firstFew } from '../../../core/words.ts'
import type { Output } from '../../../host/use-cases.ts'
import type { SignatureCheck } from '../../../workstation/commits/verify-signatures.ts'
import { section } from '../change-text.ts'
import { collect, examples } from '../options.ts'
import { type GlobalOptions, inSession, print } from '../session.ts'
import { paint, plain } from '../terminal.ts'

const approvedBy = (approvers: string[]) =>
  approvers.length > 0 ? `approved by ${approvers.join(' and ')}` : 'needed no approval'

function notSigned({
  uncovered,
  uncoveredCount,
}: Pick<Output<'range.verify'>, 'uncovered' | 'uncoveredCount'>) {
  const lines = uncovered.map(({ path, line, problem }) =>
    plain(`${path}${line ? `:${line}` : ''}: ${problem}`),
  )
  const rest = uncoveredCount - lines.length
  return section('Not signed', rest > 0 ? [...lines, `and ${rest} more`] : lines)
}

function coverageText(checked: Output<'range.verify'>): string {
  const { covered, project, files, changes } = checked
  const signed = changes.map(({ id, title, approvers, absent }) =>
    plain(
      `${id} "${title}", ${approvedBy(approvers)}${absent.length > 0 ? `; the range lacks its edits to ${firstFew(absent)}` : ''}`,
    ),
  )
  const noneFound = `No approved change to ${project.name} fits this range. Check that this is the right gate, and that the clone is not shallow. To check the signatures in its commits, give --signer.`
  return [
    ...section('Signed', signed),
    ...notSigned(checked),
    covered
      ? paint('green', `Every edit in ${count(files, 'file')} is covered by an approved revision.`)
      : paint(
          'red',
          'The range holds edits that no approved revision covers. Propose them, and have them approved.',
        ),
    ...(!covered && changes.length === 0 ? [plain(noneFound)] : []),
  ].join('\n\n')
}

function signaturesText(checked: SignatureCheck): string {
  const { covered, files, outside, demoIdentity, changes, rejected } = checked
  const named = ({ commit, title }: { commit: string; title: string }) => `${commit.slice(0, 10)} "${title}"`
  const signed = changes.map((change) =>
    plain(
      `${named(change)}: ${change.proof}, ${approvedBy(change.approvers)}${change.identity === 'demo' ? ', under demo identity' : ''}`,
    ),
  )
  const verified =
    files > 0
      ? `Every edit in ${count(files, 'file')} is signed by a trusted key.`
      : 'The range holds no edits.'
  const demo =
    'Under demo identity anyone at that computer can act as anyone, so it does not show who approved.'
  return [
    ...section('Signed', signed),
    ...section(
      'Statements that do not count',
      rejected.map((each) => plain(`${named(each)}: ${each.problem}`)),
    ),
    ...notSigned(checked),
    [
      covered
        ? paint('green', verified)
        : paint(
            'red',
            'The range holds edits that no trusted key has signed. Prove the branch, and commit that change.',
          ),
      ...(demoIdentity ? [paint('yellow', demo)] : []),
      ...(outside > 0
        ? [paint('yellow', `Not checked: ${count(outside, 'edited file')} outside this folder.`)]
        : []),
    ].join('\n'),
  ].join('\n\n')
}

export function addVerifyRangeCommand(program: Command): void {
  program
    .command('verify-range <base..head> [dir]')
    .summary('fail if a git range holds edits that nobody signed')
    .description(
      "Fail if a git range holds edits that nobody signed. With --signer it checks the statements in the commits, and needs no store or server. Without, it asks this computer's gate or the team's.",
    )
    .option(
      '--signer <fingerprint>',
      'a key to trust, as "audit verify" prints it; repeat it for several',
      collect,
    )
    .addHelpText(
      'after',
      examples('verify-range origin/main..HEAD --signer FINGERPRINT', 'verify-range origin/main..HEAD'),
    )
    .action(
      async (
        range: string,
        folder: string | undefined,
        { signer }: { signer?: string[] },
        command: Command,
      ) => {
        const path = resolve(folder ?? '.')
        if (!signer)
          return inSession(command, async ({ call }) => {
            const json = await call('range.verify', { path, range })
            return { json, text: coverageText(json), failed: !json.covered }
          })
        const { verifySignatures } = await import('../../../workstation/commits/verify-signatures.ts')
        const json = await verifySignatures({ path, range, signer: signer.join() })
        print(
          { json, text: signaturesText(json), failed: !json.covered },
          command.optsWithGlobals<GlobalOptions>(),
        )
      },
    )
}
