import { realpath, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { exists, folderGone, VIRTUALENV_FILE } from './paths.ts'
import { ripgrepFiles, STANDING_ALONE } from './ripgrep.ts'
import { askGit } from './run-git.ts'

/** The nearest folder, from `folder` upwards, that holds `name`. */
export async function nearestWith(folder: string, name: string): Promise<string | null> {
  if (await exists(join(folder, name)).catch(() => false)) return folder
  return dirname(folder) === folder ? null : nearestWith(dirname(folder), name)
}

function outsideVirtualenvs(paths: string[]): string[] {
  const virtualenvs = paths
    .filter((path) => path.endsWith(`/${VIRTUALENV_FILE}`))
    .map((path) => path.slice(0, -VIRTUALENV_FILE.length))
  return paths.filter((path) => !virtualenvs.some((folder) => path.startsWith(folder)))
}

async function notIgnored(root: string, repository: string | null, signal?: AbortSignal): Promise<string[]> {
  const paths = repository === null ? [] : await ripgrepFiles(root, [], signal)
  // A repository further up, such as one for dot files, may ignore this whole folder.
  return paths.length > 0 || repository === root ? paths : ripgrepFiles(root, STANDING_ALONE, signal)
}

const gitFiles = async (root: string, flags: string[]) =>
  (await askGit(root, ['ls-files', '-z', ...flags]))?.split('\0').slice(0, -1) ?? []

/** An index can name anything, such as a path through a link. */
async function isPlainFile(realRoot: string, path: string): Promise<boolean> {
  if (/(^|\/)(\.\.|\.git|node_modules)\//i.test(path)) return false
  const file = join(realRoot, path)
  return (await realpath(file).catch(() => null)) === file && (await stat(file)).isFile()
}

/** `tracked` is all that git's index names, in submodules too. */
export async function listWithTracked(root: string, signal?: AbortSignal) {
  if (!(await exists(root))) throw folderGone(root)
  const repository = await nearestWith(root, '.git')
  const [paths, tracked] = await Promise.all([
    notIgnored(root, repository, signal),
    repository === null ? [] : gitFiles(root, ['--recurse-submodules']),
  ])
  const known = new Set(tracked.length > 0 ? paths : [])
  const missed = [...new Set(tracked.filter((path) => !known.has(path)))]
  if (missed.length === 0) return { listed: outsideVirtualenvs(paths), tracked }
  // Unlike .gitignore, an .ignore file is there to keep tracked files from tools.
  const kept = new Set(await gitFiles(root, ['--cached', '--ignored', '--exclude-per-directory=.ignore']))
  const realRoot = await realpath(root)
  const wanted = await Promise.all(missed.map(async (path) => !kept.has(path) && isPlainFile(realRoot, path)))
  return { listed: outsideVirtualenvs([...paths, ...missed.filter((_, index) => wanted[index])]), tracked }
}

/** The files that git tracks or no ignore file excludes, in no particular order. Links are not followed or listed. */
export const listUnsorted = async (root: string, signal?: AbortSignal): Promise<string[]> =>
  (await listWithTracked(root, signal)).listed
