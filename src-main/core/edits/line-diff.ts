import { diffArrays } from 'diff'
import { isText } from '../bytes.ts'
import type { Hunk } from '../change.ts'
import type { FileEdit } from '../revision.ts'
import { linesIn } from './byte-lines.ts'

/** Beyond this many edited lines, an exact diff is too slow and the file counts as rewritten. */
const MAX_EDIT_LENGTH = 4000

function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  const parts = diffArrays([...before], [...after], { maxEditLength: MAX_EDIT_LENGTH })
  if (!parts) return [{ oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length }]
  const hunks: Hunk[] = []
  let open: Hunk | null = null
  let oldStart = 1
  let newStart = 1
  for (const { added, removed, count } of parts) {
    if (added || removed) {
      if (!open) hunks.push((open = { oldStart, oldLines: 0, newStart, newLines: 0 }))
      open[added ? 'newLines' : 'oldLines'] += count
    } else open = null
    if (!added) oldStart += count
    if (!removed) newStart += count
  }
  return hunks
}

/** The edits as a reader sees them: each rename is one entry, from the old file's bytes to the new one's. */
export function foldRenames(edits: readonly FileEdit[]): FileEdit[] {
  const deleted = new Map(edits.filter((edit) => edit.next === null).map((edit) => [edit.path, edit]))
  const folded = edits.map(({ renamedFrom, ...edit }): FileEdit => {
    const source = renamedFrom === undefined || edit.base !== null ? undefined : deleted.get(renamedFrom)
    if (!source) return edit
    deleted.delete(source.path)
    return { ...edit, base: source.base, baseMode: source.baseMode, renamedFrom: source.path }
  })
  return folded.filter((edit) => edit.next !== null || deleted.has(edit.path))
}

export const isBinaryEdit = ({ base, next }: FileEdit): boolean =>
  [base, next].some((bytes) => bytes !== null && !isText(bytes))

export const hunksOf = (edit: FileEdit): Hunk[] => hunksBetween(linesIn(edit.base), linesIn(edit.next))

/** The numbers of the lines that the edit adds, counting from 1 in the new file. */
export function addedLineNumbers(edit: FileEdit): Set<number> {
  return new Set(
    hunksOf(edit).flatMap((hunk) => Array.from({ length: hunk.newLines }, (_, i) => hunk.newStart + i)),
  )
}
