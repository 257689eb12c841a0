import { glob, readdir, realpath } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { appFile } from '../platform/app-files.ts'
import { exists, pathInside } from '../platform/files.ts'
import { userPath } from '../sandbox/environment.ts'

/** A file under resources/runners. */
export const runnerFile = (path: string): string => appFile(`resources/runners/${path}`)

/** The absolute paths of regular files inside `cwd`, whatever links a check has left there. */
export async function matchingFiles(pattern: string | string[], cwd: string): Promise<string[]> {
  const entries = await Array.fromAsync(glob(pattern, { cwd, withFileTypes: true }))
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => realpath(join(entry.parentPath, entry.name)))
  return (await Promise.all(files)).filter((file) => pathInside(cwd, file) !== null).sort()
}

/** Names at the top of a project and in its usual test folders. */
export async function likelyTestFiles(root: string): Promise<string[]> {
  const lists = ['.', 'src', 'test', 'tests'].map(async (folder) =>
    (await readdir(join(root, folder)).catch(() => [])).map((name) => join(folder, name)),
  )
  return (await Promise.all(lists)).flat()
}

/** Whether the user's own terminal would find the program. */
export async function isOnPath(program: string): Promise<boolean> {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : ['']
  const folders = (await userPath()).split(delimiter)
  const paths = folders.flatMap((folder) => endings.map((ending) => join(folder, program + ending)))
  return (await Promise.all(paths.map(exists))).includes(true)
}
