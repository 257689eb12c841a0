import { readdir, realpath, stat } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { basename, delimiter, dirname, join, sep } from 'node:path'
import { appFile } from '../../platform/app-files.ts'
import { pathInside } from '../../platform/files.ts'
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
}

/** Of two rules for one path, the later still comes last. */
export const shallowFirst = (rules: Rule[]): Rule[] =>
  rules.toSorted((a, b) => a.path.split(sep).length - b.path.split(sep).length)

export const ruleFor = (path: string, rules: Rule[]): Rule | undefined =>
  shallowFirst(rules.filter((rule) => `${path}/`.startsWith(`${rule.path}/`))).at(-1)

/** Where other programs keep their sockets and scratch files. */
const sharedFolders = ['/tmp', '/var/tmp', '/run']

// Credentials can be in any dot folder, so all are hidden but these.
const toolchainsInHome = `
  .asdf .tool-versions .rbenv .rvm .nix-profile .config/mise .local/bin .local/lib
  .local/share/mise`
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

/** A toolchain's programs need the libraries beside them, but a dot folder such as `~/.local` holds secrets too. */
function installation(programs: string, broad: string[]): string[] {
  const parent = dirname(programs)
  const tooBroad =
    broad.includes(parent) || (broad.includes(dirname(parent)) && basename(parent).startsWith('.'))
  return basename(programs) === 'bin' && !tooBroad ? [parent] : [programs]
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
  const broad = await hidden([...sharedFolders, tmpdir(), home])
  const secret = await hidden([countersignHome, ...credentialFolders.map((name) => join(home, name))])
  const names = await readdir(home).catch(() => [])
  const ordinary = names.filter((name) => !/^(\.|Library$|snap$)/.test(name))
  const programs = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)]
  const roots = toolchains.flatMap(({ folderVariables = [] }) => folderVariables.map((name) => env[name]))
  const inHome = [
    ...ordinary,
    ...toolchainsInHome,
    ...toolchains.flatMap((toolchain) => toolchain.home ?? []),
  ]
  const broadPaths = broad.map(({ path }) => path)
  // The system's own folders hold many links, and none to a hidden place.
  const added = programs.filter((folder) => !/^(\/usr)?\/s?bin$/.test(folder))
  const linked = await Promise.all(added.map((folder) => linkedPrograms(folder, broadPaths)))
  const shown = [
    ...new Set(linked.flat()),
    ...inHome.map((name) => join(home, name)),
    ...programs.flatMap((folder) => installation(folder, broadPaths)),
    ...roots.filter((root) => root !== undefined),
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
