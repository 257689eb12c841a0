import { randomUUID } from 'node:crypto'
import { copyFile, mkdir, realpath, symlink } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import type { CheckSettings, SandboxKind } from '../core/check.ts'
import type { CheckOptions, Workspace } from '../core/ports.ts'
import { type Environment, mergeEnvironments } from './environment.ts'
import { foldersInMemory } from './limits/disk.ts'
import { kernelLimitsArgv } from './limits/watch.ts'
import { treeVariable } from './process-tree.ts'
import type { Rule } from './profiles/access.ts'
import { scratchViews, socketRules, standInRules } from './profiles/bubblewrap.ts'
import { credentialRules } from './profiles/credentials.ts'
import { gitConfigRules, projectRules } from './profiles/project-access.ts'
import { realFolderRules } from './profiles/real-folder.ts'
import type { Program } from './pty.ts'
import { sandboxArgv } from './sandbox.ts'
import { makeScratchHome } from './scratch-home.ts'
import { makeRunFolder, removeFolder } from './scratch.ts'

/** What one language's tools need in a project's checks. `cwd` is the top of the workspace. */
export interface ToolSetup {
  /** Paths outside the project that checks must be able to read. */
  shown?: string[]
  /** Folders that go first on PATH. */
  path?(cwd: string): string[]
  env?(cwd: string): Environment
  /** Names of the caches that it keeps in the temp folder. Unlike the rest of that folder, they outlive a check. */
  tempCaches?: string[]
}

/** What is worked out once for all of a project's checks. */
export interface PreparedProject {
  root: string
  settings: CheckSettings
  sandbox: SandboxKind
  env: Environment
  rules: Rule[]
  /** Build caches that outlive a check, kept apart from the user's own. */
  cacheFolder: string
  tools: ToolSetup[]
}

/** One command's private folder, and the way to start it confined. */
export interface Launch extends AsyncDisposable {
  folder: string
  /** The workspace's real path. */
  cwd: string
  env: Environment
  program(argv: string[], env?: Environment): Program
}

function workspaceEnvironment(
  { env, tools, sandbox }: PreparedProject,
  cwd: string,
  temp: string,
): Environment {
  return mergeEnvironments(...tools.map((tool) => tool.env?.(cwd)), {
    PATH: [...tools.flatMap((tool) => tool.path?.(cwd) ?? []), env.PATH].join(delimiter),
    TMPDIR: temp,
    TEMP: temp,
    TMP: temp,
    ...(sandbox !== 'bubblewrap' && { [treeVariable]: randomUUID() }),
  })
}

async function makeTempFolder(temp: string, { tools, cacheFolder }: PreparedProject): Promise<void> {
  await mkdir(temp)
  for (const name of tools.flatMap(({ tempCaches = [] }) => tempCaches)) {
    await mkdir(join(cacheFolder, name), { recursive: true })
    await symlink(join(cacheFolder, name), join(temp, name), 'junction')
  }
}

const writing = (path: string): Rule => ({ path, access: 'write' })

/** Writes go to an overlay. Without one, the cache is read-only, and the workspace is reset by its next use. */
async function sealedRules({ sandbox, cacheFolder }: PreparedProject, top: string): Promise<Rule[]> {
  const views = sandbox === 'bubblewrap' ? await scratchViews([top, cacheFolder]) : []
  return views[0]?.discardsWrites ? views : [writing(top), { path: cacheFolder, access: 'read' }]
}

export async function prepareLaunch(
  project: PreparedProject,
  workspace: Workspace,
  options: Pick<CheckOptions, 'env' | 'writable' | 'inFolder' | 'onNewProcess' | 'debugging' | 'sealed'>,
): Promise<Launch> {
  const cwd = options.inFolder ? project.root : await realpath(workspace.root)
  const borrowing = options.debugging ? { ...workspace, git: { ...workspace.git, objects: [] } } : workspace
  const shown =
    project.sandbox === 'none'
      ? []
      : await (options.inFolder ? realFolderRules(project, workspace) : projectRules(project, cwd, borrowing))
  const extra = await Promise.all((options.writable ?? []).map((path) => realpath(path)))
  const folder = await makeRunFolder()
  const temp = join(folder, 'tmp')
  const top = await realpath(workspace.top)
  const writable = [top, folder, project.cacheFolder, ...extra].map(writing)
  const own = options.sealed
    ? [...(await sealedRules(project, top)), ...[folder, ...extra].map(writing)]
    : writable
  const cachesAreReadOnly = own.some(({ access, discardsWrites }) => access === 'read' && !discardsWrites)
  await makeTempFolder(temp, cachesAreReadOnly ? { ...project, tools: [] } : project)
  const rules = [...project.rules, ...shown, ...own]
  if (project.sandbox === 'bubblewrap')
    rules.push(
      ...(await standInRules(workspace.outsideTargets, rules)),
      ...(await socketRules(rules)),
      ...(await gitConfigRules(workspace, rules)),
    )
  if (options.debugging && project.sandbox !== 'none')
    rules.push(...(await credentialRules(project, workspace, rules)))
  const confine = sandboxArgv(project.sandbox, {
    rules,
    cwd,
    allowNetwork: project.settings.allowNetwork,
    sealed: options.sealed ?? false,
  })
  const home =
    project.sandbox === 'seatbelt'
      ? { HOME: await makeScratchHome(join(folder, 'home'), project.rules) }
      : undefined
  if (home) await copyFile(workspace.git.config, join(home.HOME, '.gitconfig'))
  const env = mergeEnvironments(project.env, workspaceEnvironment(project, cwd, temp), home, options.env)
  const isBubblewrap = project.sandbox === 'bubblewrap'
  if (isBubblewrap) confine.push(...kernelLimitsArgv(project.settings))
  const allowance = {
    settings: project.settings,
    onDisk: writable.map(({ path }) => path),
    inMemory: isBubblewrap ? foldersInMemory(rules) : [],
    onNewProcess: options.onNewProcess,
  }
  return {
    folder,
    cwd,
    env,
    program: (argv, more) => ({ argv: [...confine, ...argv], cwd, env: { ...env, ...more }, allowance }),
    [Symbol.asyncDispose]: () => removeFolder(folder),
  }
}
