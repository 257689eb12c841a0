import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { Change } from '../../core/change.ts'
import { Refusal } from '../../core/refusal.ts'
import { statusLine } from '../change-text.ts'
import { examples } from '../options.ts'
import { follow, withProgress } from '../progress.ts'
import { type Answer, inSession, projectIdOf, type Session } from '../session.ts'
import { plain, table } from '../terminal.ts'

interface VoteOptions {
  digest?: string
  comment?: string
}

const answerWith = (change: Change): Answer => ({ json: change, text: statusLine(change) })

/** Those that are approved, and whose dependencies are applied or among them. */
export function readyToApply(changes: readonly Change[]): Change[] {
  const byId = new Map(changes.map((change) => [change.id, change]))
  const ready = (change: Change | undefined): boolean =>
    change === undefined ||
    change.status === 'applied' ||
    (change.status === 'approved' &&
      !change.stale &&
      !change.bare &&
      change.dependsOn.every((id) => ready(byId.get(id))))
  return changes.filter((change) => change.status === 'approved' && ready(change))
}

export function applyTogether(session: Session, changes: readonly Change[], path?: string) {
  for (const { id, decision } of changes.filter((change) => change.decision.mode === 'warning')) {
    console.error(plain(`${id}: ${decision.rationale.join(' ')}`))
  }
  const input = { changes: changes.map(({ id, digest }) => ({ id, digest })), path }
  const terminal = changes.some(({ commands }) => commands.length > 0)
  return withProgress(session, () => session.call('change.apply', input), { terminal })
}

async function chosenChanges(session: Session, ids: string[], { all, dir }: { all?: boolean; dir?: string }) {
  if (!all) return Promise.all(ids.map((id) => session.call('change.show', { id })))
  const ready = readyToApply(
    await session.call('change.list', { projectId: await projectIdOf(session, dir ?? '.') }),
  )
  if (ready.length === 0)
    throw new Refusal(
      'not_found',
      'No change in this project is ready to apply. "countersign list" shows where each stands.',
    )
  return ready
}

function addApply(program: Command): void {
  program
    .command('apply [ids...]')
    .description("write approved changes to the project's folder, all or nothing")
    .option('--digest <digest>', 'refuse if the change has moved on from this revision')
    .option('--all', "every one of the project's changes that is ready")
    .option('--dir <dir>', 'the folder, when it is not the one that the change was made in')
    .addHelpText('after', examples('apply 3fa4c1', 'apply --all'))
    .action(
      async (ids: string[], options: { digest?: string; all?: boolean; dir?: string }, command: Command) => {
        if (ids.length > 0 === Boolean(options.all)) command.error('error: name the changes, or give --all')
        if (options.digest !== undefined && ids.length !== 1)
          command.error('error: --digest goes with one change')
        await inSession(command, async (session) => {
          const chosen = (await chosenChanges(session, ids, options)).map((change) => ({
            ...change,
            digest: options.digest ?? change.digest,
          }))
          const folder = options.dir ?? (options.all ? '.' : undefined)
          const { changes, commands } = await applyTogether(session, chosen, folder && resolve(folder))
          const failed = commands.find(({ exitCode }) => exitCode !== 0)
          if (failed)
            console.error(
              plain(`The files were applied, but "${failed.command}" failed, and no later command was run.`),
            )
          return {
            json: ids.length === 1 ? changes[0] : changes,
            text: changes.map(statusLine).join('\n'),
            failed: Boolean(failed),
          }
        })
      },
    )

  program
    .command('undo <id>')
    .description('put back the files of an applied change, and of those applied with it')
    .action((id: string, _options: object, command: Command) =>
      inSession(command, async ({ call }) => {
        const undone = await call('change.undo', { id })
        const commands = undone.some((change) => change.commands.length > 0)
          ? ['What its commands did is not undone.']
          : []
        return {
          json: await call('change.show', { id }),
          text: [...undone.map(statusLine), ...commands].join('\n'),
        }
      }),
    )
}

function addLeases(program: Command): void {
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

export function addVerdictCommands(program: Command): void {
  const voteCommand = (name: string, description: string) =>
    program
      .command(`${name} <id>`)
      .description(description)
      .option('--digest <digest>', 'refuse if the change has moved on from this revision')
      .option('--comment <text>')
      .addHelpText('after', examples(`${name} 3fa4c1 --as lead --comment "See the null case"`))

  const descriptions = {
    approve: "approve a change's latest revision",
    reject: 'reject a change for good',
    skip: 'drop a change of your own',
  }
  for (const vote of ['approve', 'reject', 'skip'] as const) {
    voteCommand(vote, descriptions[vote]).action((id: string, options: VoteOptions, command: Command) =>
      inSession(command, async ({ call }) => answerWith(await call(`change.${vote}`, { id, ...options }))),
    )
  }

  voteCommand(
    'request-changes',
    'ask for a new revision; with a model set, the agent answers the comment',
  ).action((id: string, options: VoteOptions, command: Command) =>
    inSession(command, async (session) => {
      const { run, whyNoRun } = await session.call('change.sendBack', { id, ...options })
      console.error(plain(run ? (await follow(session, async () => run)).summary : (whyNoRun ?? '')))
      return answerWith(await session.call('change.show', { id }))
    }),
  )
  addApply(program)
  addLeases(program)
}
