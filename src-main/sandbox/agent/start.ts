// An outside agent sees what a check sees, and has the network, its own program and a home of its own besides.
import { lstat, mkdir, realpath, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { type AgentProgram, SUPERVISED_VARIABLE } from '../../core/outside-agent.ts'
import type { SandboxedProcess, Workspace } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import { exists, pathInside } from '../../platform/files.ts'
import { folderName, tryLock } from '../../platform/lock.ts'
import { type Environment, userEnvironment } from '../environment.ts'
import type { PreparedProject } from '../launch.ts'
import { reveal } from '../profiles/access.ts'
import { startProcess } from '../start.ts'
import { clearHome, furnishHome } from './home.ts'
import { readSettings, variablesNamedIn } from './settings.ts'

const FOR_THE_NETWORK = /^((HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|DO_NOT_TRACK)$/i

const isFile = async (path: string) =>
  isAbsolute(path) && Boolean((await stat(path).catch(() => null))?.isFile())

/** A program, with the packages that it loads. */
async function installationOf(file: string): Promise<string[]> {
  const real = await realpath(file)
  const packages = /^.*?\/node_modules(?=\/)/.exec(real)?.[0]
  // A link that is shown alone becomes a plain file, which would look for its packages in the wrong place.
  const named = (await lstat(file)).isSymbolicLink() ? [dirname(file), file] : [file]
  // A program such as conda's Node loads a library from beside its own folder.
  if (basename(dirname(real)) === 'bin') named.push(join(real, '../../lib'))
  if (packages) return [...named, packages]
  for (let folder = dirname(real); pathInside(folder, homedir()) === null; folder = dirname(folder))
    for (const mark of ['package.json', 'node_modules', 'pyproject.toml', 'pyvenv.cfg'])
      if (await exists(join(folder, mark))) return [...named, folder]
  return named
}

async function filesNamed({ argv }: AgentProgram, env: Environment): Promise<string[]> {
  const named: string[] = []
  for (const word of argv) if (await isFile(word)) named.push(...(await installationOf(word)))
  for (const value of Object.values(env)) if (await isFile(value)) named.push(value)
  return named
}

export interface AgentLaunch {
  /** With the network allowed, and none of the project's own variables. */
  project: PreparedProject
  /** Countersign's. */
  home: string
  program: AgentProgram
  /** The program's `argv` as a shell reads it. */
  command: string
}

export async function startAgent(
  { project, home, program, command }: AgentLaunch,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<SandboxedProcess> {
  const usersOwn = await userEnvironment()
  const own = { ...program.env, [SUPERVISED_VARIABLE]: '1' }
  if (project.sandbox === 'none')
    return startProcess(project, command, workspace, { signal, env: { ...usersOwn, ...own } })

  await using held = new AsyncDisposableStack()
  const name = folderName(`${project.root}\n${program.name}`)
  const lock = await tryLock(home, `agent-${name}`)
  if (!lock) throw new Refusal('conflict', `${program.name} is already working on this project. Wait for it.`)
  held.defer(() => lock.release())
  await mkdir(join(home, 'agent-homes', name), { recursive: true, mode: 0o700 })
  const agentHome = await realpath(join(home, 'agent-homes', name))
  const settings = await readSettings(program.access)
  held.defer(() => clearHome(agentHome, settings))
  await furnishHome(agentHome, settings, project.rules, workspace.git.config)

  const { places, variables } = program.access
  const named = variablesNamedIn(settings)
  const isPassed = (variable: string) =>
    (variables.test(variable) ||
      FOR_THE_NETWORK.test(variable) ||
      (named.includes(variable) && !(variable in project.env))) &&
    !variable.startsWith('XDG_') &&
    !places.some(({ movedBy }) => movedBy === variable)
  const env = {
    ...Object.fromEntries(Object.entries(usersOwn).filter(([variable]) => isPassed(variable))),
    ...own,
  }
  const shown = [...(await filesNamed(program, env)), ...settings.folders.map(({ source }) => source)]
  const rules = [...project.rules, ...(await reveal(shown, project.rules))]
  const child = await startProcess({ ...project, rules }, command, workspace, {
    signal,
    env: { ...env, HOME: agentHome },
    writable: [agentHome],
  })
  const resources = held.move()
  return { ...child, exited: child.exited.finally(() => resources.disposeAsync()) }
}
