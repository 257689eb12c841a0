import { constants, type Stats } from 'node:fs'
import { lstat, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { inMegabytes, limits } from '../core/limits.ts'
import { errorCode, Refusal } from '../core/refusal.ts'
import { REGULAR_FILE } from '../core/revision.ts'
import { nullIfMissing } from './missing.ts'
import { foldersAbove, resolveInProject } from './paths.ts'

export interface FileState {
  bytes: Uint8Array
  mode: number
}

/** Windows has no permission bits to keep. */
export const modeOf = (stats: Stats): number =>
  process.platform === 'win32' ? REGULAR_FILE : stats.mode & 0o777

export const notAFile = (path: string): Refusal =>
  new Refusal('invalid', `${path || '.'} is a folder, a link or a device, not a file. Name a file instead.`)

export const tooLarge = (path: string): Refusal =>
  new Refusal(
    'too_large',
    `${path} is over the ${inMegabytes(limits.fileBytes)} limit for one file. Work on it by hand.`,
  )

/** Reads a path from `resolveInProject`. null when nothing is there. */
async function readResolved(root: string, path: string): Promise<FileState | null> {
  const file = join(root, path)
  const stats = await lstat(file).catch(nullIfMissing)
  if (!stats) return null
  if (!stats.isFile()) throw notAFile(path)
  if (stats.size > limits.fileBytes) throw tooLarge(path)
  // The flags hold even if a link or a pipe has just taken the file's place.
  const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK
  const bytes = await readFile(file, { flag }).catch((error: unknown) => {
    if (errorCode(error) !== 'EACCES') return nullIfMissing(error)
    throw new Refusal('invalid', `You may not read ${path}. Change its permissions and try again.`)
  })
  return bytes && { bytes, mode: modeOf(stats) }
}

export async function readProjectFile(root: string, path: string): Promise<Uint8Array | null> {
  return (await readResolved(root, await resolveInProject(root, path)))?.bytes ?? null
}

/** Reads the path of an edit, which must still be the file's real one: that is the path the policy judged. */
export async function readExactly(root: string, path: string): Promise<FileState | null> {
  const real = await resolveInProject(root, path)
  if (real !== path)
    throw new Refusal('conflict', `${path} now leads to ${real}. Propose the change for that file.`)
  const file = await readResolved(root, path)
  if (file) return file
  for (const folder of foldersAbove(path)) {
    if ((await lstat(join(root, folder)).catch(nullIfMissing))?.isDirectory() === false) {
      throw new Refusal(
        'conflict',
        `${path} needs a folder where the file ${folder} is. Move that file first.`,
      )
    }
  }
  return null
}
