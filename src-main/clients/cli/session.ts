import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { Actor } from '../../core/actor.ts'
import { may } from '../../core/approvals/roles.ts'
import type { Project } from '../../core/project.ts'
import { PassphraseNeeded, Refusal } from '../../core/refusal.ts'
import type { Service, ServiceOptions } from '../../host/service.ts'
import type { Call } from '../../host/use-cases.ts'
import { databaseUrl } from './team-environment.ts'
import { askSecret, plain } from './terminal.ts'

export interface GlobalOptions {
  as?: string
  json?: boolean
  baseUrl?: string
  model?: string
  verbose?: boolean
  /** Of the commands that may run an outside agent. */
  allow?: boolean
}

export type Subscribe = Service['subscribe']

export interface Session {
  service: Service
  actor: Actor
  options: GlobalOptions
  /** Aborted by Ctrl+C. */
  interrupted: AbortSignal
  call: Call
}

/** What a command prints: `json` with --json, and otherwise `text`. */
export interface Answer {
  json: unknown
  text: string
  failed?: boolean
}

export function print({ json, text, failed }: Answer, options: GlobalOptions): void {
  if (options.json) console.log(JSON.stringify(json ?? null, null, 2))
  else if (text) process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
  if (failed) process.exitCode = 1
}

export const credentialsFor = (actor: string | undefined) => ({
  actor,
  token: process.env.COUNTERSIGN_TOKEN || undefined,
  passphrase: process.env.COUNTERSIGN_PASSPHRASE || undefined,
})

export async function signIn(service: Service, actor: string | undefined): Promise<Actor> {
  try {
    return await service.signIn(credentialsFor(actor))
  } catch (error) {
    if (!(error instanceof PassphraseNeeded) || !process.stdin.isTTY) throw error
    return service.signIn({ actor, passphrase: await askSecret(`Passphrase for ${actor}: `) })
  }
}

export async function withService(
  command: Command,
  how: ServiceOptions,
  work: (service: Service, options: GlobalOptions) => Promise<void>,
): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions>()
  const { openService } = await import('../../host/service.ts')
  const service = await openService({ ...how, model: { baseUrl: options.baseUrl, model: options.model } })
  for (const news of service.recovered) console.error(plain(news))
  try {
    await work(service, options)
  } finally {
    await service.close()
  }
}

/** Only these heed DATABASE_URL, which in a developer's shell is often their own project's. */
const ADMINISTERING = ['token', 'actor', 'policy', 'audit', 'incident']

function storeFor(command: Command): ServiceOptions {
  const url = databaseUrl()
  const administers = [command, command.parent].some((each) => ADMINISTERING.includes(each?.name() ?? ''))
  return url && administers ? { databaseUrl: url, mustExist: true } : { mayBlock: true }
}

/** Opens the service, signs in, prints the answer of `work` and closes again. */
export async function inSession(
  command: Command,
  work: (session: Session) => Promise<Answer>,
): Promise<void> {
  const interrupt = new AbortController()
  const stop = () => interrupt.abort(new Refusal('conflict', 'It was interrupted.'))
  process.on('SIGINT', stop).on('SIGTERM', stop)
  try {
    await withService(command, storeFor(command), async (service, options) => {
      const actor = await signIn(service, options.as)
      const caller = { actor, door: 'cli', signal: interrupt.signal } as const
      const call: Session['call'] = (name, input) => service.call(name, input, caller)
      print(await work({ service, actor, options, interrupted: interrupt.signal, call }), options)
    })
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop)
  }
}

export const openFolder = ({ call }: Session, folder = '.'): Promise<Project> =>
  call('project.open', { path: resolve(folder) })

/** Naming a folder in a command that runs its tests is the consent to run them, unless the user has said no. */
export async function openTrusting(session: Session, folder = '.'): Promise<Project> {
  const project = await openFolder(session, folder)
  const asks = project.trusted === null && may(session.actor.role, 'run')
  return asks ? session.call('project.trust', { path: project.path, trusted: true }) : project
}

/** An actor who may not run anything gets the use case's own refusal. */
export async function openToRun(session: Session, folder = '.'): Promise<string> {
  return may(session.actor.role, 'run') ? (await openTrusting(session, folder)).path : resolve(folder)
}

export async function projectIdOf(session: Session, folder: string | undefined): Promise<string | undefined> {
  return folder === undefined ? undefined : (await openFolder(session, folder)).id
}
