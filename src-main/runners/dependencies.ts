// How a language's dependencies are installed for a change that alters them, apart from the user's own.
import { mkdir, readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'
import type { CheckSettings } from '../core/check.ts'
import type { CheckOptions, Workspace } from '../core/ports.ts'
import { errorCode } from '../core/refusal.ts'
import { type Environment, userEnvironment } from '../sandbox/environment.ts'
import { prepareLaunch } from '../sandbox/launch.ts'
import { reveal } from '../sandbox/profiles/access.ts'
import { runInTerminal } from '../sandbox/terminal.ts'
import type { Dependencies, RunnerAdapter } from './adapter.ts'
import { prepareProject } from './prepare.ts'
import { runners } from './registry.ts'
import { inFolder, isUnder } from './shell.ts'
import { findSuites } from './suites.ts'

/** One language's dependencies, as one folder of the project declares them. */
export interface DependencySet extends Dependencies {
  runner: RunnerAdapter
  /** Relative to the project, whose top is ".". */
  folder: string
}

/** The sets that files with these paths may declare. */
export async function dependencySets(root: string, paths: string[]): Promise<DependencySet[]> {
  const sets: DependencySet[] = []
  for (const runner of runners) {
    const { dependencies } = runner
    const declaring = paths.filter((path) => dependencies?.files.test(path))
    if (!dependencies || declaring.length === 0) continue
    const suites = (await findSuites(root)).filter((suite) => suite.runner.sources === runner.sources)
    const owners = declaring.map(
      (path) => suites.findLast(({ folder }) => isUnder(folder, path))?.folder ?? '.',
    )
    for (const folder of new Set(owners)) sets.push({ ...dependencies, runner, folder })
  }
  return sets
}

export interface InstallJob {
  set: DependencySet
  command: string
  env?: Environment | undefined
}

const CERTIFICATES = /^(\w+_)?(CA_BUNDLE|CA_CERTS|CAINFO|CERT|CERT_FILE)$/

const CREDENTIAL = /auth|token|passw|passphrase|secret|credential|_key|:\/\/[^/\s]*@/i

/** A folder of settings is not looked into, and is taken to hold some. */
const holdsCredentials = (path: string): Promise<boolean> =>
  readFile(path, 'utf8').then(
    (text) => CREDENTIAL.test(text),
    (error: unknown) => errorCode(error) !== 'ENOENT',
  )

/**
 * The change's own install scripts run here, so it is confined like a check. It gains the network, the user's
 * settings for the registry, and the folders that the tool downloads to.
 */
export async function installInWorkspace(
  given: { root: string; home: string; settings: CheckSettings },
  workspace: Workspace,
  { set: { folder, registry }, command, env }: InstallJob,
  { withCredentials, ...options }: Pick<CheckOptions, 'signal' | 'onOutput'> & { withCredentials: boolean },
): Promise<{ exitCode: number | null; output: string; withheld: boolean }> {
  const inHome = (path: string) => resolve(homedir(), path)
  const variables = Object.entries(await userEnvironment()).filter(([name]) =>
    [/_proxy$/i, CERTIFICATES, registry.variables].some((pattern) => pattern.test(name)),
  )
  const passed = variables.filter((entry) => withCredentials || !CREDENTIAL.test(entry.join('=')))
  const files = registry.settings.map(inHome)
  const secret = withCredentials ? [] : await Promise.all(files.map(holdsCredentials))
  const readable = files.filter((_, index) => !secret[index])
  const settings = { ...given.settings, allowNetwork: true }
  const project = await prepareProject({ ...given, settings }, Object.fromEntries(passed), [])
  const certificates = passed.flatMap(([name, path]) =>
    CERTIFICATES.test(name) && isAbsolute(path) ? path : [],
  )
  const writable = (await registry.downloads?.())?.map(inHome) ?? []
  await Promise.all(writable.map((path) => mkdir(path, { recursive: true })))
  const shown = await reveal([...readable, ...certificates], project.rules)
  await using launch = await prepareLaunch(
    // The tools' own set-up is for running checks, and would keep them offline.
    { ...project, rules: [...project.rules, ...shown], tools: [] },
    workspace,
    { writable, env: { ...registry.env?.(join(project.cacheFolder, 'downloads')), ...env } },
  )
  const ended = await runInTerminal((argv) => launch.program(argv), inFolder(folder, command), options)
  return { ...ended, withheld: passed.length < variables.length || readable.length < files.length }
}
