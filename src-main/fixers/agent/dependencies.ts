import { readdir, readFile, realpath, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { limits } from '../../core/limits.ts'
import { Refusal } from '../../core/refusal.ts'
import { pathInside } from '../../platform/files.ts'
import type { FileView } from './project-view.ts'
import type { ReadingContext } from './tool-context.ts'

const INSTALLED = /(^|[\\/])(node_modules|site-packages|\.?venv)($|[\\/])/

const real = (path: string) => realpath(path).catch(() => null)

/** Where a path really leads, if that is among the installed packages. */
async function installedAt({ editSession }: ReadingContext, given: string): Promise<string | null> {
  const { workspace, checks } = editSession
  const target = await real(resolve(workspace.root, given))
  if (!target || /[\\/]\.git($|[\\/])/i.test(target)) return null
  const linked = [workspace.root, workspace.projectRoot].flatMap((root) =>
    INSTALLED.test(given) ? workspace.linkedFolders.map((folder) => resolve(root, folder)) : [],
  )
  const folders = await Promise.all([...linked, ...(checks?.dependencyFolders ?? [])].map(real))
  const holds = (folder: string | null) =>
    folder !== null && (folder === target ? INSTALLED.test(given) : pathInside(folder, target) !== null)
  return folders.some(holds) ? target : null
}

/** An installed package's file, or the names in its folder. null when the path leads to neither. */
export async function readDependency(
  context: ReadingContext,
  given: string,
): Promise<FileView | string[] | null> {
  const target = await installedAt(context, given)
  if (!target) return null
  const stats = await stat(target)
  if (stats.isDirectory()) return (await readdir(target)).sort()
  if (!stats.isFile()) return null
  if (stats.size > limits.fileBytes) throw new Refusal('too_large', `${given} is too large to read.`)
  const { text } = await context.view.show(target.replaceAll('\\', '/'), await readFile(target))
  return { path: given, text }
}
