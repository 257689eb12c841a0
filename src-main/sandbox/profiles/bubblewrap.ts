import { execFile } from 'node:child_process'
import { realpath, stat } from 'node:fs/promises'
import { promisify } from 'node:util'
import { exists, readText } from '../../platform/files.ts'
import { type Confinement, type Rule, ruleFor, shallowFirst } from './access.ts'

/** A read-only mount still lets a program connect, so cover each of the host's sockets that would be in view. */
export async function socketRules(rules: Rule[]): Promise<Rule[]> {
  const inView = (path: string) => {
    const rule = ruleFor(path, rules)
    return !rule || (rule.access === 'read' && !rule.source)
  }
  const bound = new Set((await readText('/proc/net/unix'))?.match(/(?<= \d+ )\/.*$/gm))
  const found = await Promise.all([...bound].filter(inView).map((path) => realpath(path).catch(() => null)))
  return found
    .filter((path): path is string => path !== null && !path.startsWith('/dev/') && inView(path))
    .map((path) => ({ path, access: 'read', source: '/dev/null' }))
}

/** A link to a hidden place would dangle, which stops tools that walk the project. It gets an empty stand-in. */
export async function standInRules(targets: readonly string[], rules: Rule[]): Promise<Rule[]> {
  const isHidden = (path: string) => ruleFor(path, rules)?.access === 'hidden'
  const standIns = [...new Set(targets)].map(async (target): Promise<Rule[]> => {
    const stats = await stat(target).catch(() => null)
    const path = stats && [target, await realpath(target)].find(isHidden)
    if (!path) return []
    return [stats.isDirectory() ? { path, access: 'hidden' } : { path, access: 'read', source: '/dev/null' }]
  })
  return (await Promise.all(standIns)).flat()
}

function mount({ path, access, source = path, discardsWrites }: Rule): string[] {
  if (discardsWrites) return ['--overlay-src', path, '--tmp-overlay', path]
  if (access === 'hidden') return ['--tmpfs', path]
  return [access === 'write' ? '--bind' : '--ro-bind-try', source, path]
}

// In its own process namespace, all that a check started ends with it. Without dropping capabilities,
// root could undo the mounts.
const isolation = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL']
const system = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc']

export function bubblewrapArgv({ rules, cwd, allowNetwork }: Confinement): string[] {
  const network = allowNetwork ? ['--share-net'] : []
  const mounts = shallowFirst(rules).flatMap(mount)
  return ['bwrap', ...isolation, ...network, ...system, ...mounts, '--chdir', cwd, '--']
}

const overlaysWork = new Map<string, Promise<boolean>>()

function works(rules: Rule[]): Promise<boolean> {
  const [program = '', ...flags] = bubblewrapArgv({ rules, cwd: '/', allowNetwork: false })
  return promisify(execFile)(program, [...flags, '/bin/sh', '-c', ':']).then(
    () => true,
    () => false,
  )
}

/**
 * Shows folders so that writes to them go nowhere. That takes bubblewrap 0.10, Linux 5.11 and a file system that
 * overlays work on. Without those, the folders are read-only.
 */
export async function scratchViews(folders: string[]): Promise<Rule[]> {
  const found = await Promise.all(folders.map(exists))
  const rules = folders.filter((_, index) => found[index]).map((path): Rule => ({ path, access: 'read' }))
  if (rules.length === 0) return []
  const overlays = rules.map((rule) => ({ ...rule, discardsWrites: true }))
  const key = rules.map(({ path }) => path).join('\0')
  if (!overlaysWork.has(key)) overlaysWork.set(key, works(overlays))
  return (await overlaysWork.get(key)) ? overlays : rules
}
