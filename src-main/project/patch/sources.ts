import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import { bytesOf } from '../../core/bytes.ts'
import { REGULAR_FILE } from '../../core/revision.ts'
import { type FileState, readExactly } from '../files.ts'
import { nullIfMissing } from '../missing.ts'
import { resolveInProject, tidyPath } from '../paths.ts'

/** The files that a patch is read against. */
export interface Source {
  /** Where they are, for a message. */
  name: string
  resolve(path: string): Promise<string>
  read(resolved: string): Promise<FileState | null>
  isLink(path: string): Promise<boolean>
}

export function projectSource(root: string): Source {
  return {
    name: 'the project',
    resolve: (path) => resolveInProject(root, path),
    read: (path) => readExactly(root, path),
    isLink: async (path) => (await lstat(join(root, path)).catch(nullIfMissing))?.isSymbolicLink() ?? false,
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
