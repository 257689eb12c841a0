import { lstat, readdir, realpath } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { SandboxKind } from '../../core/check.ts'
import { appFile } from '../../platform/app-files.ts'
import { pathInside } from '../../platform/files.ts'
import type { Package } from '../../runners/packages.ts'
import { reveal, type Rule } from './access.ts'

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))]

async function linksIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  const links = entries.map(async (entry) => {
    if (entry.isSymbolicLink()) return [join(folder, entry.name)]
    return entry.name.startsWith('@') ? linksIn(join(folder, entry.name)) : []
  })
  return (await Promise.all(links)).flat()
}

/** Shows what the project uses from outside its folder: linked packages, a parent's packages, its Python. */
export async function dependencyRules(
  root: string,
  packages: Package[],
  venv: string | null,
  rules: Rule[],
): Promise<Rule[]> {
  if (rules.length === 0) return []
  const installed = packages.map(({ folder }) => join(folder, 'node_modules'))
  const links = [...installed, ...(await Promise.all(installed.map(linksIn))).flat()]
  const targets = await Promise.all(links.map((link) => realpath(link).catch(() => root)))
  const python = venv && (await realpath(join(root, venv, 'bin', 'python')).catch(() => null))
  const outside = [...targets, ...(python ? [dirname(dirname(python))] : [])].filter(
    (path) => pathInside(root, path) === null,
  )
  const above = new Set([root, ...outside].flatMap(foldersAbove))
  return reveal([...outside, ...[...above].map((folder) => join(folder, 'node_modules'))], rules)
}

/** Under bubblewrap the project's own path shows the workspace, so whatever leads back there runs its code. */
export async function projectRules(
  { root, sandbox, rules }: { root: string; sandbox: SandboxKind; rules: Rule[] },
  workspace: string,
  linkedFolders: readonly string[],
): Promise<Rule[]> {
  const mountPoints = await Promise.all(
    linkedFolders.map((folder) => lstat(join(workspace, folder)).catch(() => null)),
  )
  const mustStay = [appFile('resources'), ...rules.map(({ path }) => path)]
  const canSwap =
    sandbox === 'bubblewrap' &&
    mountPoints.every((entry) => entry?.isDirectory()) &&
    mustStay.every((path) => pathInside(root, path) === null)
  if (!canSwap) return reveal([root], rules)
  const dependencies = linkedFolders.map((folder): Rule => ({ path: join(root, folder), access: 'read' }))
  return [{ path: root, access: 'read', source: workspace }, ...dependencies]
}
