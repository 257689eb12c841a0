// Synchronous, so only for the worker.
import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import {
  chmodSync,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmdirSync,
  rmSync,
  unlinkSync,
} from 'node:fs'
import { ifReadable } from '../project/readable.ts'

export { ifReadable, statsOf } from '../project/readable.ts'

export const childPath = (folder: string, name: string): string =>
  folder === '' ? name : `${folder}/${name}`

export const entriesOf = (folder: string) =>
  ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []

/** '' when there is none to read. */
export const textAt = (file: string): string => ifReadable(() => readFileSync(file, 'utf8')) ?? ''

/** Follows no link, and is not stopped by a folder that a check made read-only or a name that is not UTF-8. */
export function removeTree(path: string | Buffer): void {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (!stats) return
  if (stats.isSymbolicLink()) return unlinkSync(path)
  if (!stats.isDirectory()) return rmSync(path, { force: true, maxRetries: 3 })
  if ((stats.mode & 0o700) !== 0o700) chmodSync(path, 0o700)
  for (const name of readdirSync(path, 'buffer'))
    removeTree(Buffer.concat([Buffer.from(path), Buffer.from('/'), name]))
  rmdirSync(path)
}

/** Removes the entries whose names are not UTF-8, which no string can name. */
export function removeMisnamed(folder: string): void {
  for (const name of readdirSync(folder, 'buffer')) {
    if (!isUtf8(name)) removeTree(Buffer.concat([Buffer.from(`${folder}/`), name]))
  }
}

const chunk = Buffer.allocUnsafe(1024 * 1024)

export function hashFile(path: string): string {
  const hash = createHash('sha256')
  const file = openSync(path, 'r')
  try {
    for (let size; (size = readSync(file, chunk)) > 0;) hash.update(chunk.subarray(0, size))
  } finally {
    closeSync(file)
  }
  return hash.digest('hex')
}
