import { readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { limits } from '../core/limits.ts'
import type { RefusedEdit } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { changesSomething, type FileEdit, isExecutable } from '../core/revision.ts'
import {
  changeTooLarge,
  refuseLinkOrSubmodule,
  refuseTooManyFiles,
  unchanged,
  withExecutable,
} from '../project/edit-rules.ts'
import { type FileState, modeOf, notAFile, tooLarge } from '../project/files.ts'
import { listUnsorted } from '../project/list.ts'
import { foldersAbove, tidyPath, VIRTUALENV_FILE } from '../project/paths.ts'
import { childPath, entriesOf, ifReadable, statsOf } from './disk.ts'
import { isToolFolder } from './inventory.ts'

/** What a workspace should hold, by paths from its `root`. */
export interface Expected {
  root: string
  /** The project's own files, as opposed to ignored ones. */
  files: ReadonlySet<string>
  /** `closed` is whatever holds none of the project's own files, such as a link or installed packages. */
  kindAt: (path: string) => 'folder' | 'closed' | null
  /** false when the file may have been written to. */
  isIntact: (path: string) => boolean
  /** A Refusal when no edit can be made at this path. */
  stateOf: (path: string) => FileState | null
}

export interface ChangesOnDisk {
  edits: FileEdit[]
  refused: RefusedEdit[]
}

/** Follows no link. */
function compare({ root, files, kindAt, isIntact }: Expected) {
  const missing = new Set(files)
  const changed: string[] = []
  const added: string[] = []
  const addedLinks: string[] = []
  const folders = ['']
  for (const folder of folders) {
    for (const entry of entriesOf(`${root}/${folder}`)) {
      const path = childPath(folder, entry.name)
      const kind = kindAt(path)
      if (missing.delete(path)) {
        if (!isIntact(path)) changed.push(path)
      } else if (kind === 'folder') {
        if (entry.isDirectory()) folders.push(path)
        else changed.push(path)
      } else if (kind === null && entry.isDirectory()) {
        if (!isToolFolder(path) && !statsOf(`${root}/${path}/${VIRTUALENV_FILE}`)) folders.push(path)
      } else if (kind === null) (entry.isSymbolicLink() ? addedLinks : added).push(path)
    }
  }
  // A folder that something else has replaced is refused as a whole.
  const replaced = new Set(changed)
  const deleted = [...missing].filter((path) => !foldersAbove(path).some((folder) => replaced.has(folder)))
  return { changed: [...changed, ...deleted], added, addedLinks }
}

function editAt({ root, stateOf }: Expected, path: string): FileEdit {
  const before = unchanged(path, stateOf(tidyPath(path)))
  const stats = statsOf(`${root}/${path}`)
  if (!stats) return { ...before, next: null }
  if (stats.isSymbolicLink()) refuseLinkOrSubmodule(path, '120000')
  if (!stats.isFile()) throw notAFile(path)
  if (stats.size > limits.fileBytes) throw tooLarge(path)
  const next = ifReadable(() => readFileSync(`${root}/${path}`))
  if (!next) throw new Refusal('invalid', `${path} cannot be read. Change its permissions.`)
  // The other bits come from the writer's umask, and git does not keep them either.
  return { ...before, next, mode: withExecutable(before.baseMode, isExecutable(modeOf(stats))) }
}

/** The step from what a workspace should hold to what it does hold, less what its ignore files exclude. */
export async function changesOnDisk(expected: Expected): Promise<ChangesOnDisk> {
  const { changed, added, addedLinks } = compare(expected)
  const listed = new Set(added.length + addedLinks.length > 0 ? await listUnsorted(expected.root) : [])
  const listedFolders = new Set([...listed].map((path) => posix.dirname(path)))
  const created = [
    ...added.filter((path) => listed.has(path)),
    ...addedLinks.filter((path) => listedFolders.has(posix.dirname(path))),
  ]
  refuseTooManyFiles(created.length)
  const found: ChangesOnDisk = { edits: [], refused: [] }
  for (const path of [...changed, ...created].sort()) {
    try {
      const edit = editAt(expected, path)
      if (changesSomething(edit)) found.edits.push(edit)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      found.refused.push({ path, reason: error.message })
    }
  }
  refuseTooManyFiles(found.edits.length)
  if (found.edits.reduce((sum, { next }) => sum + (next?.length ?? 0), 0) > limits.patchBytes)
    throw changeTooLarge('What was written in the workspace')
  return found
}
