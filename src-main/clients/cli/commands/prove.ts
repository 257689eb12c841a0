import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import type { Change } from '../../../core/change.ts'
import { verdictThenFollowUp } from '../await-follow-ups.ts'
import { examples, wholeNumber, writeReport } from '../options.ts'
import { withProgress } from '../progress.ts'
import { fallsShort, type Required, requireOption } from '../requirement.ts'
import { inSession, openTrusting, type Session } from '../session.ts'

interface ProveOptions {
  dir?: string
  uncommitted?: boolean
  staged?: boolean
  since?: string
  require?: Required
  compare?: number
  report?: string
  sarif?: string
  junit?: string
}

async function proveWork(
  session: Session,
  { dir, uncommitted, staged, since }: ProveOptions,
): Promise<Change> {
  const folder = dir ?? (await session.call('project.find', { path: process.cwd() }))
  const { id: projectId, path } = await openTrusting(session, folder)
  const source = since === undefined ? (staged ? 'staged' : uncommitted ? 'uncommitted' : 'branch') : 'since'
  return session.call('work.prove', { projectId, path, source, since })
}

async function proveChange(session: Session, id: string, folder: string | undefined): Promise<Change> {
  // A bare patch may name no project to be found by.
  const given = folder ?? ((await session.call('change.show', { id })).project ? undefined : '.')
  return session.call('change.prove', { id, path: given && resolve(given) })
}

/** false if one of them could not be written. */
async function writeReports({ call }: Session, { id }: Change, { report, sarif, junit }: ProveOptions) {
  const write = (file: string | undefined, format: 'markdown' | 'sarif' | 'junit') =>
    writeReport(file, () => call('change.export', { id, format }))
  return [await write(report, 'markdown'), await write(sarif, 'sarif'), await write(junit, 'junit')].every(
    Boolean,
  )
}

export function addProveCommand(program: Command): void {
  program
    .command('prove [id] [dir]')
    .summary("prove the work in a folder, or run a change's checks again")
    .description(
      "Prove the work in a folder, where it is: by default everything since the branch left the default branch, uncommitted and untracked files included. With an id, run that change's checks again.",
    )
    .option('--dir <dir>', "the project's folder; by default the one that the current folder is part of")
    .addOption(new Option('--uncommitted', 'only what is not committed').conflicts(['staged', 'since']))
    .addOption(new Option('--staged', 'only what is staged').conflicts('since'))
    .option('--since <ref>', 'everything since this branch, tag or commit')
    .addOption(requireOption())
    .option(
      '--compare <seconds>',
      'compare its behaviour on more inputs, for up to this long',
      wholeNumber(5, 86_400),
    )
    .option('--report <file>', 'write the verdict as Markdown, for a pull request')
    .option('--sarif <file>', 'write the weak spots as SARIF')
    .option('--junit <file>', 'write the verdict and the tests as JUnit XML')
    .addHelpText(
      'after',
      examples(
        'prove',
        'prove --staged --require proven',
        'prove --since HEAD~1',
        'prove --require unchanged --compare 60',
        'prove --since origin/main --report proof.md --sarif proof.sarif --junit proof.xml',
        'prove 3fa4c1',
      ),
    )
    .action(
      async (id: string | undefined, folder: string | undefined, options: ProveOptions, command: Command) => {
        if (id !== undefined && /[./\\]/.test(id))
          command.error(`error: to prove the work in a folder, give --dir ${id}`)
        if (id !== undefined && (options.uncommitted || options.staged || options.since !== undefined))
          command.error('error: --uncommitted, --staged and --since go without an id')
        await inSession(command, async (session) => {
          const change = await withProgress(session, () =>
            id === undefined ? proveWork(session, options) : proveChange(session, id, folder ?? options.dir),
          )
          const judged = id === undefined || options.require !== undefined
          const answer = await verdictThenFollowUp(
            session,
            change,
            options,
            (last) => judged && fallsShort(last, options.require),
          )
          const written = await writeReports(session, change, options)
          return { ...answer, failed: answer.failed || !written }
        })
      },
    )
}
