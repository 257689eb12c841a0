import { extname, resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { type AuditAction, auditActions } from '../../../core/audit/audit-event.ts'
import { nameAndId } from '../../../core/audit/people.ts'
import { Refusal } from '../../../core/refusal.ts'
import type { Input, Output } from '../../../host/use-cases.ts'
import { examples, wholeNumber } from '../options.ts'
import { type Answer, type GlobalOptions, inSession, print, projectIdOf, type Session } from '../session.ts'
import { paint, plain, table } from '../terminal.ts'

type Format = Input<'audit.export'>['format']

const formats: Format[] = ['jsonl', 'csv', 'html', 'pdf', 'bundle']

function formatOf(file: string): Format {
  const ending = extname(file).slice(1).toLowerCase()
  return ending === 'zip' ? 'bundle' : (formats.find((format) => format === ending) ?? 'jsonl')
}

interface FilterOptions {
  project?: string
  actor?: string
  action?: AuditAction
  change?: string
  from?: string
  to?: string
  search?: string
  archive?: string
}

const archiveOption = () => new Option('--archive <name>', 'read this archive, and not the present log')

const withFilterOptions = (command: Command) =>
  command
    .option('--project <dir>', "only that project's events")
    .option('--actor <id>', "only that actor's, by id or name")
    .addOption(new Option('--action <action>', 'only events of this kind').choices(auditActions))
    .option('--change <id>', "only that change's")
    .option('--from <day>', 'from this day or time, in UTC')
    .option('--to <day>', 'up to this day or time')
    .option('--search <words>', 'only those that hold these words')
    .addOption(archiveOption())

async function filterOf(
  session: Session,
  { project, actor: who, action, change, from, to, search, archive }: FilterOptions,
) {
  const changeId = change && (archive ? change : (await session.call('change.show', { id: change })).id)
  const people = who ? (await session.call('audit.facets', { archive })).people : []
  const [named, namesake] = people.filter(({ name }) => name.toLowerCase() === who?.toLowerCase())
  const isId = people.some(({ id }) => id === who)
  if (named && namesake && !isId)
    throw new Refusal('invalid', `Both ${named.id} and ${namesake.id} are called ${who}. Give the id.`)
  const actor = isId ? who : (named?.id ?? who)
  return { projectId: await projectIdOf(session, project), changeId, actor, action, from, to, search }
}

function verified(result: Output<'audit.verify'>): Answer {
  const { intact, summary, signers, pinned, filter } = result
  const lines = [
    paint(intact ? 'green' : 'red', summary),
    ...(filter && Object.keys(filter).length > 0 ? [plain(`Filter: ${JSON.stringify(filter)}`)] : []),
    ...signers.map((signer) => `Signer: ${signer}`),
    ...(intact && !pinned
      ? ['To be sure who signed it, obtain the fingerprint separately and pass it as --signer.']
      : []),
  ]
  return { json: result, text: lines.join('\n'), failed: !intact }
}

export function addAuditCommands(program: Command): void {
  const audit = program
    .command('audit')
    .description('read, export and verify the audit log')
    .addHelpText(
      'after',
      examples(
        'audit list --change 3fa4c1',
        'audit export --format pdf --out audit.pdf',
        'audit verify events.jsonl --signer FINGERPRINT',
      ),
    )

  withFilterOptions(audit.command('list').description('list events, newest first'))
    .option('--limit <count>', 'at most 1,000', wholeNumber(1, 1000), 50)
    .action((options: FilterOptions & { limit: number }, command: Command) =>
      inSession(command, async (session) => {
        const json = await session.call('audit.list', {
          ...(await filterOf(session, options)),
          limit: options.limit,
          archive: options.archive,
        })
        const { people } = await session.call('audit.facets', { archive: options.archive })
        const rows = json.events.map(({ seq, at, action, summary, ...event }) => [
          String(seq),
          at,
          nameAndId(people, event),
          action,
          summary,
        ])
        return { json, text: table(rows) || 'No event matches.' }
      }),
    )

  withFilterOptions(audit.command('export').description('export the log, or a part of it'))
    .addOption(
      new Option('--format <format>', "by default the file's ending, or else jsonl").choices(formats),
    )
    .requiredOption('--out <file>')
    .action((options: FilterOptions & { format?: Format; out: string }, command: Command) =>
      inSession(command, async (session) => {
        const filter = await filterOf(session, options)
        const json = await session.call('audit.export', {
          format: options.format ?? formatOf(options.out),
          out: resolve(options.out),
          filter,
          archive: options.archive,
        })
        return { json, text: plain(`Wrote ${json.out}\nSigner: ${json.fingerprint}`) }
      }),
    )

  audit
    .command('verify [file]')
    .description('verify the store, or a JSONL export or a bundle')
    .option('--signer <fingerprint>', 'accept only this key')
    .addOption(archiveOption())
    .action(
      async (
        file: string | undefined,
        { signer, archive }: { signer?: string; archive?: string },
        command: Command,
      ) => {
        if (!file)
          return inSession(command, async ({ call }) =>
            verified(await call('audit.verify', { signer, archive })),
          )
        // Anyone may check a file that they hold, so this needs no store and no actor.
        const { verifyExportFile } = await import('../../../workstation/audit-files/verify-file.ts')
        print(
          verified(await verifyExportFile({ file: resolve(file), signer })),
          command.optsWithGlobals<GlobalOptions>(),
        )
      },
    )

  audit
    .command('archives')
    .description('list the archives that resets have left, for --archive')
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('audit.archives', {})
        return { json, text: table(json.map(({ name }) => [name])) || 'The store has never been reset.' }
      }),
    )

  audit
    .command('accept-loss')
    .description('go on with a store that has lost its latest events, as an older backup has')
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call }) => ({
        json: await call('audit.acceptLoss', {}),
        text: 'The store is in use again. Check its policy, tokens and incident mode: the lost events may have changed them.',
      })),
    )

  program
    .command('reset')
    .description('move the store to an archive, and start an empty one')
    .action((_options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const json = await call('store.reset', {})
        return { json, text: plain(`The old store is archived in ${json.archive}`) }
      }),
    )
}
