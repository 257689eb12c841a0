import { access, constants, realpath, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename } from 'node:path'
import { sha256 } from '../core/bytes.ts'
import { errorCode, Refusal } from '../core/refusal.ts'
import type { GitPosition } from '../core/revision.ts'
import { pathInside } from '../platform/files.ts'
import { gitPosition, gitPrefix } from './git.ts'
import { askGit } from './run-git.ts'

export interface FolderIdentity {
  path: string
  name: string
  /** The same after a move within one disk. */
  folderKey: string
  git: GitPosition | null
  warning: string | null
}

/** The same in every clone. It reads the whole history, so it is slow in a large repository. */
export async function gitIdOf(root: string): Promise<string | null> {
  const [first, prefix] = await Promise.all([
    askGit(root, ['rev-list', '--max-parents=0', '--first-parent', 'HEAD', '--']),
    gitPrefix(root),
  ])
  return first && sha256(`${first}:${prefix}`)
}

async function warningFor(root: string): Promise<string | null> {
  const home = pathInside(root, await realpath(homedir()).catch(() => homedir()))
  if (home === null) return null
  const what = home === '' ? 'This is your home folder' : 'This folder holds your home folder'
  return `${what}, so a review would read and copy your personal files. Open one project's folder instead.`
}

async function realFolder(given: string): Promise<string> {
  try {
    const path = await realpath(given)
    await access(path, constants.R_OK)
    return path
  } catch (error) {
    if (errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM') {
      throw new Refusal(
        'invalid',
        `You may not read ${given}. Change its permissions, or open another folder.`,
      )
    }
    throw new Refusal('not_found', `There is no folder at ${given}. Check the path.`, { cause: error })
  }
}

export async function identifyFolder(given: string): Promise<FolderIdentity> {
  const path = await realFolder(given)
  const stats = await stat(path, { bigint: true })
  if (!stats.isDirectory())
    throw new Refusal('invalid', `${given} is a file. Open the folder of its project instead.`)
  const folderKey = `${stats.dev}:${stats.ino}:${stats.birthtimeNs}`
  const [git, warning] = await Promise.all([gitPosition(path), warningFor(path)])
  return { path, name: basename(path) || path, folderKey, git, warning }
}
