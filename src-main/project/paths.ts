import { lstat, readlink, realpath } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, posix, resolve, sep } from 'node:path'
import { errorCode, Refusal } from '../core/refusal.ts'
import { pathInside } from '../platform/files.ts'
import { nullIfMissing } from './missing.ts'

const MAX_LINKS = 40

/** Marks a folder as a Python virtualenv. */
export const VIRTUALENV_FILE = 'pyvenv.cfg'

export const exists = async (path: string): Promise<boolean> =>
  (await lstat(path).catch(nullIfMissing)) !== null

/** The folders above a project path, outermost first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = []
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1))
    folders.push(path.slice(0, end))
  return folders
}

export const folderGone = (root: string): Refusal =>
  new Refusal('not_found', `The folder ${root} no longer exists. Open the project where it is now.`)

const outside = (path: string) =>
  new Refusal('forbidden', `${path} leads outside the project. Use a path inside the project's folder.`)

const inDependencies = (path: string) =>
  new Refusal('forbidden', `${path} is in an installed dependency. Work on the project's own files instead.`)

function refuseClosedFolders(path: string, asGiven: string): void {
  // Windows and macOS accept other spellings of a name: trailing dots, a stream, a short name, invisible marks.
  const names = path.split(/[\\/]/).map((name) => name.replace(/\p{Cf}|:.*|[. ]+$/gu, '').toLowerCase())
  if (names.includes('.git') || names.includes('git~1')) {
    throw new Refusal(
      'forbidden',
      `${asGiven} is inside .git, which is never read or changed. Use a project file.`,
    )
  }
  if (names.includes('node_modules')) throw inDependencies(asGiven)
}

/** What can be told without the folder: the tidy form of a relative path that stays inside a project. */
export function tidyPath(path: string): string {
  if (path.includes('\0')) throw new Refusal('invalid', 'A path cannot hold a NUL character. Remove it.')
  const tidy = posix.normalize(path.replaceAll(sep, '/')).replace(/\/$/, '')
  if (isAbsolute(path) || tidy === '..' || tidy.startsWith('../')) throw outside(path)
  refuseClosedFolders(tidy, path)
  return tidy === '.' ? '' : tidy
}

/** Like `realpath`, for a path that need not exist and may end in a dangling link. */
async function realTarget(path: string, linksLeft = MAX_LINKS): Promise<string> {
  const real = await realpath(path).catch(nullIfMissing)
  if (real !== null || dirname(path) === path) return real ?? path
  const folder = await realTarget(dirname(path), linksLeft)
  const here = join(folder, basename(path))
  if (!(await lstat(here).catch(nullIfMissing))?.isSymbolicLink()) return here
  if (linksLeft === 0) throw Object.assign(new Error('Too many links'), { code: 'ELOOP' })
  return realTarget(resolve(folder, await readlink(here)), linksLeft - 1)
}

const unusable: Record<string, string> = {
  ELOOP: 'is a loop of links',
  ENAMETOOLONG: 'is too long a name',
  EACCES: 'is in a folder that you may not read',
}

/** The file that a write to `path` would really change, with `..`, links and letter case resolved. */
export async function resolveInProject(root: string, path: string): Promise<string> {
  const tidy = tidyPath(isAbsolute(path) ? (pathInside(root, path) ?? path) : path)
  const [realRoot, target] = await Promise.all([realTarget(root), realTarget(join(root, tidy))]).catch(
    (error: unknown) => {
      const problem = unusable[errorCode(error) ?? '']
      throw problem ? new Refusal('invalid', `${path} ${problem}. Use another path.`) : error
    },
  )
  const real = pathInside(realRoot, target)
  if (real === null) throw outside(path)
  refuseClosedFolders(real, path)
  for (const folder of foldersAbove(real)) {
    if (await exists(join(realRoot, folder, VIRTUALENV_FILE))) throw inDependencies(path)
  }
  return real
}
