import type { Command } from 'commander'
import type { Decision } from '../../../core/decisions/decision.ts'
import type { PolicyVersion } from '../../../core/decisions/policy.ts'
import { count } from '../../../core/words.ts'
import { decisionText, section } from '../change-text.ts'
import { collect, examples, readInputText, wholeNumber } from '../options.ts'
import { type Answer, inSession, projectIdOf, type Session } from '../session.ts'
import { plain, table } from '../terminal.ts'

/** A policy file in itself, so that a script can edit it and hand it to `policy set`. */
const jsonOf = ({ policy, yaml: _yaml, ...origin }: PolicyVersion) => ({ ...policy, ...origin })

const savedAnswer = (saved: PolicyVersion): Answer => ({
  json: jsonOf(saved),
  text: `Version ${saved.version} of the policy is in force.`,
})

const withProject = (
  command: Command,
  work: (session: Session, projectId: string | undefined) => Promise<Answer>,
) =>
  inSession(command, async (session) =>
    work(session, await projectIdOf(session, command.optsWithGlobals<{ project?: string }>().project)),
  )

async function simulate({ call }: Session, projectId: string | undefined, file: string): Promise<Answer> {
  const json = await call('policy.simulate', { projectId, text: await readInputText(file) })
  const outcomeText = ({ mode, approvalsNeeded }: Pick<Decision, 'mode' | 'approvalsNeeded'>) =>
    `${mode} (${count(approvalsNeeded, 'approval')})`
  const rows = json.changes.map(({ id, title, before, after }) => [
    id,
    outcomeText(before),
    `→ ${outcomeText(after)}`,
    title,
  ])
  const text = [
    `Of ${count(json.examined, 'past change')}, ${json.changes.length} would have been decided differently. Nothing was saved.`,
    ...section('Decided differently', rows.length > 0 ? [table(rows)] : []),
    ...section('Looser than the policy in force', json.loosened.map(plain)),
  ]
  return { json, text: text.join('\n\n') }
}

export function addPolicyCommands(program: Command): void {
  const policy = program
    .command('policy')
    .description('show, set or simulate the policy')
    .option('--project <dir>', "that project's own policy, in place of the default")
    .addHelpText(
      'after',
      examples(
        'policy show > policy.yaml',
        'policy simulate policy.yaml',
        'policy set policy.yaml --project .',
      ),
    )

  policy
    .command('show')
    .description('print the policy in force, as YAML')
    .action((_options: object, command: Command) =>
      withProject(command, async ({ call }, projectId) => {
        const saved = await call('policy.show', { projectId })
        return { json: jsonOf(saved), text: plain(saved.yaml) }
      }),
    )
  policy
    .command('set <file>')
    .description('save a YAML or JSON file as the new version; - is stdin')
    .option('--note <text>')
    .action((file: string, { note }: { note?: string }, command: Command) =>
      withProject(command, async ({ call }, projectId) => {
        const before = await call('policy.show', { projectId })
        const saved = await call('policy.set', { projectId, note, text: await readInputText(file) })
        const answer = savedAnswer(saved)
        return saved.version === before.version
          ? { ...answer, text: `Nothing changed. ${answer.text}` }
          : answer
      }),
    )
  policy
    .command('simulate <file>')
    .description('show which past changes it would have decided differently')
    .action((file: string, _options: object, command: Command) =>
      withProject(command, (session, projectId) => simulate(session, projectId, file)),
    )
  policy
    .command('try')
    .description('show the decision that some paths or commands would get')
    .option('--path <path>', 'may be repeated', collect)
    .option('--command <cmd>', 'may be repeated; it is not run', collect)
    .action(
      (
        { path: paths = [], command: commands = [] }: { path?: string[]; command?: string[] },
        command: Command,
      ) =>
        withProject(command, async ({ call }, projectId) => {
          const json = await call('gate.preview', { projectId, paths, commands })
          return { json, text: decisionText(json).join('\n\n') }
        }),
    )
  policy
    .command('history')
    .description('list the versions, newest first')
    .action((_options: object, command: Command) =>
      withProject(command, async ({ call }, projectId) => {
        const json = await call('policy.history', { projectId })
        const rows = json.map(({ version, at, actor, note }) => [
          String(version),
          at ?? '',
          actor ?? '',
          note,
        ])
        return { json, text: table(rows) || 'This project has never had a policy of its own.' }
      }),
    )
  policy
    .command('roll-back')
    .description('save an earlier version as the newest')
    .argument('<version>', 'one from its history', wholeNumber(0, 1e9))
    .action((version: number, _options: object, command: Command) =>
      withProject(command, async ({ call }, projectId) =>
        savedAnswer(await call('policy.rollBack', { projectId, version })),
      ),
    )
}
