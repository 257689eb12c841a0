import { readdir, realpath } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { exists, pathInside } from '../../platform/files.ts'
import type { Failure } from '../adapter.ts'
import { captures } from '../text.ts'
import { declaredPackages, readPackages } from './packages.ts'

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

/** What the project uses from outside its folder: linked packages, and the packages of the folders above. */
export async function outsidePackages(root: string): Promise<string[]> {
  const installed = (await readPackages(root)).map(({ folder }) => join(folder, 'node_modules'))
  const links = [...installed, ...(await Promise.all(installed.map(linksIn))).flat()]
  const targets = await Promise.all(links.map((link) => realpath(link).catch(() => root)))
  const outside = targets.filter((path) => pathInside(root, path) === null)
  const above = new Set([root, ...outside].flatMap(foldersAbove))
  return [...outside, ...[...above].map((folder) => join(folder, 'node_modules'))]
}

async function isInstalled(name: string, folder: string): Promise<boolean> {
  if ((await exists(join(folder, 'node_modules', name))) || (await exists(join(folder, '.pnp.cjs'))))
    return true
  return dirname(folder) !== folder && isInstalled(name, dirname(folder))
}

const notFound =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['"]?((?:@[\w.-]+\/)?\w[\w.-]*)/g

/** What Corepack and Yarn say when something would have to be downloaded. */
const notDownloaded = [
  /Network access disabled by the environment.*?\b(pnpm|yarn|npm)\b/g,
  /Couldn't find the (node_modules) state file/g,
]

export async function missingPackages({ text, output }: Failure, root: string): Promise<string[]> {
  const names = captures(text, notFound)
  const packages = names.length > 0 ? await readPackages(root) : []
  const missing = captures(output, ...notDownloaded)
  for (const name of names) {
    const needing = packages.filter((one) => declaredPackages(one).includes(name))
    const installed = await Promise.all(needing.map(({ folder }) => isInstalled(name, folder)))
    if (installed.includes(false)) missing.push(name)
  }
  return missing
}
