import { realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { isRun, type Job, jobTitle } from '../../../core/job.ts'
import { Refusal } from '../../../core/refusal.ts'
import { firstFew } from '../../../core/words.ts'
import { followJob } from '../follow-job.ts'
import { examples } from '../options.ts'
import { inSession, type Session } from '../session.ts'
import { plain, table } from '../terminal.ts'

const LONGEST_SUMMARY = 70

/** The folder's own path if work was done there, and otherwise that of the project that it is part of. */
async function placesOf({ call }: Session, folder = '.'): Promise<[string, string]> {
  // Work can outlast its folder.
  const path = await realpath(folder).catch(() => null)
  return path ? [path, await call('project.find', { path })] : [resolve(folder), resolve(folder)]
}

async function jobsIn(session: Session, folder: string | undefined): Promise<[Job, ...Job[]]> {
  const [places, all] = [await placesOf(session, folder), await session.call('job.list', {})]
  for (const path of places) {
    const [first, ...others] = all.filter(({ project }) => project.path === path)
    if (first) return [first, ...others]
  }
  const busy = [...new Set(all.map(({ project }) => project.path))]
  const hint = busy.length > 0 ? ` There is work going on in ${firstFew(busy)}.` : ''
  throw new Refusal('not_found', `Nothing is running in ${places[0]}.${hint}`)
}

async function cancelAll({ call }: Session, jobs: Job[]): Promise<void> {
  const unlessEnded = (error: unknown) =>
    error instanceof Refusal && error.code === 'not_found' ? undefined : Promise.reject(error)
  await Promise.all(jobs.map(({ id }) => call('run.cancel', { id }).catch(unlessEnded)))
}

async function cancel(session: Session, folder: string | undefined) {
  const jobs = await jobsIn(session, folder)
  await cancelAll(session, jobs)
  // Work that was about to end may have queued its mutants meanwhile.
  const queued = (await session.call('job.list', {})).filter(
    ({ kind, pid, project }) =>
      kind === 'mutants' && jobs.some((job) => job.pid === pid && job.project.path === project.path),
  )
  await cancelAll(session, queued)
  const stopped = [...jobs, ...queued]
  const titles = new Set(stopped.map((job) => `Stopped: ${jobTitle(job)}.`))
  return { json: stopped, text: plain([...titles, 'What was proved until then is kept.'].join('\n')) }
}

async function list(session: Session, folder: string | undefined) {
  const [given, project] = await placesOf(session, folder)
  const going = await session.call('job.list', {})
  const known = (await session.call('project.recent', {})).some(({ path }) => path === given)
  const path = known ? given : project
  const runs = await session.call('run.list', { path })
  const jobs = going.filter((job) => job.project.path === path)
  const time = (iso: string) => iso.slice(0, 19).replace('T', ' ')
  const short = (text: string) =>
    text.length > LONGEST_SUMMARY ? `${text.slice(0, LONGEST_SUMMARY - 1).toWellFormed()}…` : text
  const rows = [
    ...jobs.map((job) => [
      time(job.startedAt),
      job.kind,
      'running',
      `${jobTitle(job)}: ${job.progress?.label}`,
    ]),
    ...runs.flatMap(({ startedAt, kind, end, request, summary }) =>
      end
        ? [
            [
              time(startedAt),
              kind,
              end.replace('_', ' '),
              short((request ?? summary).replaceAll(/\s+/g, ' ')),
            ],
          ]
        : [],
    ),
  ]
  const text =
    rows.length > 0 ? table([['STARTED (UTC)', 'KIND', 'STATE', 'ABOUT'], ...rows]) : 'No runs yet.'
  return { json: { jobs, runs }, text }
}

export function addRunCommands(program: Command): void {
  program
    .command('runs [dir]')
    .description('list what is running in a project, in any process, and its earlier runs')
    .addHelpText('after', examples('runs', 'runs ../shop --json'))
    .action((folder: string | undefined, _options: object, command: Command) =>
      inSession(command, (session) => list(session, folder)),
    )

  program
    .command('follow [dir]')
    .description("watch a project's run or proof to its end, wherever it was started. Ctrl+C leaves it going")
    .addHelpText('after', examples('follow', 'follow ../shop --json'))
    .action((folder: string | undefined, _options: object, command: Command) =>
      inSession(command, async (session) => {
        const jobs = await jobsIn(session, folder)
        return followJob(session, jobs.find(isRun) ?? jobs.find(({ kind }) => kind === 'proof') ?? jobs[0])
      }),
    )

  program
    .command('cancel [dir]')
    .description("stop a project's run, proofs and mutants, wherever they were started")
    .addHelpText('after', examples('cancel', 'cancel ../shop'))
    .action((folder: string | undefined, _options: object, command: Command) =>
      inSession(command, (session) => cancel(session, folder)),
    )
}
