import { readdir, realpath, stat } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { basename, delimiter, dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { appFile } from '../../platform/app-files.ts'
import { exists, pathInside } from '../../platform/files.ts'
import type { Environment, Toolchain } from '../environment.ts'

/** Everything is readable until a rule says otherwise, and the rule for the deepest path wins. */
export interface Rule {
  path: string
  access: 'hidden' | 'read' | 'write'
  /** What to show at `path` instead of its own contents. Only bubblewrap can. */
  source?: string
  /** Writes seem to work, and go nowhere. Only bubblewrap can. */
  discardsWrites?: boolean
}

export interface Confinement {
  rules: Rule[]
  cwd: string
  allowNetwork: boolean
  /** Not even a loopback that is shared with the host. */
  sealed?: boolean
}

/** Of two rules for one path, the later still comes last. */
export const shallowFirst = (rules: Rule[]): Rule[] =>
  rules.toSorted((a, b) => a.path.split(sep).length - b.path.split(sep).length)

export const ruleFor = (path: string, rules: Rule[]): Rule | undefined =>
  shallowFirst(rules.filter((rule) => `${path}/`.startsWith(`${rule.path}/`))).at(-1)

/** Where other programs keep their sockets and scratch files. */
const sharedFolders = ['/tmp', '/var/tmp', '/run']

/** Other disks, which under WSL include the Windows home. */
const mountedFolders = ['/mnt', '/media', '/Volumes']

// Nothing else of the home is shown, but what the runners and the project's settings name.
const toolchainsInHome = `
  .asdf .tool-versions .rbenv .rvm .nix-profile .config/mise .local/bin .local/lib
  .local/share/mise`
  .trim()
  .split(/\s+/)

/** Variables that checks inherit, and that name files which their tools need. */
const pathVariables = `
  SSL_CERT_FILE SSL_CERT_DIR LD_LIBRARY_PATH DYLD_LIBRARY_PATH PKG_CONFIG_PATH CC CXX
  SDKROOT DEVELOPER_DIR ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR`
  .trim()
  .split(/\s+/)

/** Hidden at their real place too, since they are often links into a folder of dotfiles. */
const credentialFolders = ['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.password-store']

const real = (path: string) => realpath(path).catch(() => null)

async function hidden(folders: string[]): Promise<Rule[]> {
  const found = await Promise.all(folders.map(real))
  const paths = new Set(found.filter((path) => path !== null))
  const rules = [...paths].map(async (path): Promise<Rule[]> =>
    path !== '/' && (await stat(path)).isDirectory() ? [{ path, access: 'hidden' }] : [],
  )
  return (await Promise.all(rules)).flat()
}

const partsOfInstallation = ['lib', 'lib64', 'libexec', 'pkg/tool', 'conda-meta', 'pyvenv.cfg']

/**
 * A toolchain's programs need the libraries beside them. But a dot folder such as `~/.local` holds secrets too,
 * and what lies beside `~/work/bin` is the user's own.
 */
async function installation(programs: string, broad: string[]): Promise<string[]> {
  const parent = dirname(programs)
  const tooBroad =
    broad.includes(parent) || (broad.includes(dirname(parent)) && basename(parent).startsWith('.'))
  if (basename(programs) !== 'bin' || tooBroad) return [programs]
  const parts = await Promise.all(
    partsOfInstallation.map((part) => exists(join(parent, part)).catch(() => false)),
  )
  return parts.includes(true) || parent.includes(`${sep}.`) ? [parent] : [programs]
}

/** Those that hold no program on PATH, as Homebrew's does on Linux. */
async function othersHomes(home: string, programs: string[]): Promise<string[]> {
  const parent = process.platform === 'darwin' ? '/Users' : '/home'
  const homes = (await readdir(parent).catch(() => [])).map((name) => join(parent, name))
  return homes.filter((other) => [home, ...programs].every((path) => pathInside(other, path) === null))
}

/** What the links in a folder of programs lead to: an installation, or else the program alone. */
async function linkedPrograms(folder: string, broad: string[]): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  const links = entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => real(join(folder, name)))
  const shown = (await Promise.all(links)).map(async (target) => {
    const stats = target === null ? null : await stat(target)
    if (!target || !stats?.isFile() || !(stats.mode & 0o111)) return []
    return basename(dirname(target)) === 'bin' ? installation(dirname(target), broad) : [target]
  })
  return (await Promise.all(shown)).flat()
}

/** Makes these paths, and what they link to, readable where `rules` hide them. */
export async function reveal(paths: string[], rules: Rule[]): Promise<Rule[]> {
  const targets = await Promise.all(paths.map(real))
  const wanted = paths.flatMap((path, index) => (targets[index] ? [path, targets[index]] : []))
  const added: Rule[] = []
  for (const rule of shallowFirst([...new Set(wanted)].map((path) => ({ path, access: 'read' })))) {
    const deciding = ruleFor(rule.path, [...rules, ...added])
    if (deciding?.access === 'hidden' && deciding.path !== rule.path) added.push(rule)
  }
  return added
}

/** The rules that are the same for every check: hide what is private, then show the toolchains again. */
export async function machineRules(
  countersignHome: string,
  env: Environment,
  toolchains: Toolchain[],
): Promise<Rule[]> {
  const home = (await real(homedir())) ?? homedir()
  const onPath = (env.PATH ?? '').split(delimiter)
  // Electron needs the files beside it. Node needs none, and may lie in a folder such as Downloads.
  const runtime = dirname(process.execPath)
  const programs = process.versions.electron || basename(runtime) === 'bin' ? [...onPath, runtime] : onPath
  const broad = await hidden([
    ...sharedFolders,
    ...mountedFolders,
    tmpdir(),
    home,
    ...(await othersHomes(home, programs)),
  ])
  const secret = await hidden([countersignHome, ...credentialFolders.map((name) => join(home, name))])
  const variables = [...pathVariables, ...toolchains.flatMap(({ folderVariables = [] }) => folderVariables)]
  const inHome = [...toolchainsInHome, ...toolchains.flatMap((toolchain) => toolchain.home ?? [])]
  const broadPaths = broad.map(({ path }) => path)
  // The system's own folders hold many links, and none to a hidden place.
  const added = programs.filter((folder) => !/^(\/usr)?\/s?bin$/.test(folder))
  const installed = await Promise.all([
    ...added.map((folder) => linkedPrograms(folder, broadPaths)),
    ...programs.map((folder) => installation(folder, broadPaths)),
  ])
  const shown = [
    ...new Set(installed.flat()),
    ...inHome.map((name) => join(home, name)),
    ...variables.flatMap((name) => env[name]?.split(delimiter).filter(isAbsolute) ?? []),
    process.execPath,
    appFile('.').replace(/[\\/]$/, ''),
    '/run/current-system',
    '/etc/resolv.conf',
  ]
  const targets = await Promise.all(shown.map(real))
  const isSecret = (target: string | null | undefined) =>
    secret.some(({ path }) => pathInside(path, target ?? '/') !== null)
  return [
    ...broad,
    ...(await reveal(
      shown.filter((_, index) => !isSecret(targets[index])),
      broad,
    )),
    ...secret,
  ]
}

/** A path in a project's settings: absolute, from `~`, or from the project. */
export const settingPath = (root: string, path: string): string =>
  resolve(root, path.replace(/^~(?=[\\/]|$)/, homedir))

/** Shows the paths that a project's settings add. Countersign's own data stays hidden whatever they say. */
export async function addedRules(
  root: string,
  countersignHome: string,
  paths: string[],
  rules: Rule[],
): Promise<Rule[]> {
  const ownData = (await real(countersignHome)) ?? countersignHome
  const shown = paths.map(async (given): Promise<Rule[]> => {
    const path = settingPath(root, given)
    const target = await real(path)
    if (!target || pathInside(ownData, target) !== null) return []
    return [...new Set([path, target])]
      .filter((each) => ruleFor(each, rules)?.access === 'hidden')
      .map((each) => ({ path: each, access: 'read' }))
  })
  return (await Promise.all(shown)).flat()
}
