import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { bytesOf } from '../../core/bytes.ts'
import { REGULAR_FILE } from '../../core/revision.ts'
import { type FileState, readExactly } from '../files.ts'
import { gitPrefix } from '../git.ts'
import { nullIfMissing } from '../missing.ts'
import { exists, resolveInProject, tidyPath } from '../paths.ts'

/** The files that a patch is read against. */
export interface Source {
  /** Where they are, for a message. */
  name: string
  resolve(path: string): Promise<string>
  read(resolved: string): Promise<FileState | null>
  isLink(path: string): Promise<boolean>
}

/** `paths` are those that the patch names. */
export async function projectSource(root: string, paths: string[]): Promise<Source> {
  // git names files from the top of the repository, even when it is run in a project further down.
  const prefix = await gitPrefix(root)
  const fromTop =
    prefix !== '' && paths.every((path) => path.startsWith(prefix)) && !(await exists(join(root, prefix)))
  const local = (path: string) => (fromTop ? path.slice(prefix.length) : path)
  return {
    name: 'the project',
    resolve: (path) => resolveInProject(root, local(path)),
    read: (path) => readExactly(root, path),
    isLink: async (path) =>
      (await lstat(join(root, local(path))).catch(nullIfMissing))?.isSymbolicLink() ?? false,
  }
}

export function givenSource(files: Record<string, string>): Source {
  const texts = new Map(Object.entries(files).map(([path, text]) => [tidyPath(path), text]))
  return {
    name: 'the base files that came with it',
    resolve: async (path) => tidyPath(path),
    read: async (path) => (texts.has(path) ? { bytes: bytesOf(texts.get(path)!), mode: REGULAR_FILE } : null),
    isLink: async () => false,
  }
}
