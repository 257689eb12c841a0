import { sameBytes } from '../core/bytes.ts'
import { Refusal } from '../core/refusal.ts'
import { changesSomething, type FileEdit } from '../core/revision.ts'
import { editJobs } from '../platform/edits.ts'
import { modeAfter, unchanged } from './edit-rules.ts'
import { readExactly } from './files.ts'
import { foldersAbove } from './paths.ts'

export interface Conflict {
  index: number
  path: string
  /** A sentence that names the file. */
  reason: string
}

const clash = (reason: string) => new Refusal('conflict', reason)

async function mergedBytes(
  { path, base, next }: FileEdit,
  current: Uint8Array | null,
): Promise<Uint8Array | null> {
  if (sameBytes(current, base) || sameBytes(current, next)) return next
  if (base === null) throw clash(`${path} now exists, with other content.`)
  if (current === null) throw clash(`${path} has been deleted or moved.`)
  if (next === null) throw clash(`${path} has been edited, and deleting it would lose that.`)
  const merged = await editJobs.run('mergeBytes', [base, current, next])
  if (!merged) throw clash(`The same lines of ${path} have been edited.`)
  return merged
}

async function asItIs(root: string, { path, mode }: FileEdit): Promise<FileEdit> {
  const file = await readExactly(root, path)
  return { ...unchanged(path, file), ...(!file && { baseMode: mode, mode }) }
}

async function mergeInto(soFar: FileEdit, edit: FileEdit): Promise<FileEdit> {
  const next = await mergedBytes(edit, soFar.next)
  const mode = soFar.next === null ? edit.mode : edit.base === null ? soFar.mode : modeAfter(edit, soFar.mode)
  return { ...soFar, next, mode, ...(edit.renamedFrom !== undefined && { renamedFrom: edit.renamedFrom }) }
}

/** Merges each list in turn into the files as they are now. Edits that are already there drop out. */
export async function rebaseEdits(
  root: string,
  editLists: FileEdit[][],
): Promise<{ edits: FileEdit[] } | { conflict: Conflict }> {
  const merged = new Map<string, FileEdit>()
  for (const [index, edits] of editLists.entries()) {
    for (const edit of edits) {
      try {
        merged.set(edit.path, await mergeInto(merged.get(edit.path) ?? (await asItIs(root, edit)), edit))
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
        return { conflict: { index, path: edit.path, reason: error.message } }
      }
    }
    for (const { path, next } of merged.values()) {
      const file = next && foldersAbove(path).find((folder) => merged.get(folder)?.next)
      if (file) return { conflict: { index, path, reason: `${file} would be both a file and a folder.` } }
    }
  }
  return { edits: [...merged.values()].filter(changesSomething) }
}
