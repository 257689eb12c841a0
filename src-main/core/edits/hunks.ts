import { Refusal } from '../refusal.ts'
import type { FileEdit } from '../revision.ts'
import { count } from '../words.ts'
import { fromByteString, linesIn } from './byte-lines.ts'
import { hunksOf } from './line-diff.ts'

/** The edit with only these of `hunksOf(edit)`. With none, `next` is `base`. */
export function keepHunks(edit: FileEdit, indexes: number[]): FileEdit {
  const hunks = hunksOf(edit)
  const unknown = indexes.find((index) => hunks[index] === undefined)
  if (unknown !== undefined) {
    const has = `${edit.path} has ${count(hunks.length, 'hunk')}, numbered from 0`
    throw new Refusal('invalid', `${has}, so there is no hunk ${unknown}. Look at the diff again.`)
  }
  const kept = new Set(indexes)
  if (kept.size === hunks.length) return edit
  if (kept.size === 0) return { ...edit, next: edit.base }
  const [before, after] = [linesIn(edit.base), linesIn(edit.next)]
  const parts: string[][] = []
  let at = 0
  for (const hunk of hunks.filter((_, index) => kept.has(index))) {
    parts.push(
      before.slice(at, hunk.oldStart - 1),
      after.slice(hunk.newStart - 1, hunk.newStart - 1 + hunk.newLines),
    )
    at = hunk.oldStart - 1 + hunk.oldLines
  }
  return { ...edit, next: fromByteString([...parts, before.slice(at)].flat().join('')) }
}
