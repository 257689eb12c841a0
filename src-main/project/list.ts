import { dirname, join } from 'node:path'
import { exists, folderGone, VIRTUALENV_FILE } from './paths.ts'
import { ripgrepFiles, STANDING_ALONE } from './ripgrep.ts'

/** The nearest folder, from `folder` upwards, that holds `name`. */
export async function nearestWith(folder: string, name: string): Promise<string | null> {
  if (await exists(join(folder, name)).catch(() => false)) return folder
  return dirname(folder) === folder ? null : nearestWith(dirname(folder), name)
}

async function listWith(flags: string[], root: string, signal?: AbortSignal): Promise<string[]> {
  const paths = await ripgrepFiles(root, flags, signal)
  const virtualenvs = paths
    .filter((path) => path.endsWith(`/${VIRTUALENV_FILE}`))
    .map((path) => path.slice(0, -VIRTUALENV_FILE.length))
  return paths.filter((path) => !virtualenvs.some((folder) => path.startsWith(folder)))
}

/** The files that no ignore file excludes, in no particular order. Links are not followed or listed. */
export async function listUnsorted(root: string, signal?: AbortSignal): Promise<string[]> {
  if (!(await exists(root))) throw folderGone(root)
  const repository = await nearestWith(root, '.git')
  const paths = repository === null ? [] : await listWith([], root, signal)
  // A repository further up, such as one for dot files, may ignore this whole folder.
  return paths.length > 0 || repository === root ? paths : listWith(STANDING_ALONE, root, signal)
}
