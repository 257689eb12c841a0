import type { FileEdit } from '../revision.ts'
import { linesIn } from './byte-lines.ts'

/** As in git, a file that keeps half of its lines is the same file. */
const ALIKE = 0.5
/** The comparisons may read this many lines in all. A rename that is missed shows as a deletion and a new file. */
const LINES_COMPARED = 5_000_000

/** Marks each new file that is most like a deleted one as renamed from it. */
export function withRenames(edits: FileEdit[]): FileEdit[] {
  const deleted = new Map(
    edits.filter(({ next }) => !next).map(({ path, base }) => [path, new Set(linesIn(base))]),
  )
  let budget = LINES_COMPARED
  return edits.map((edit) => {
    if (edit.base || deleted.size === 0 || budget < 0) return edit
    const lines = new Set(linesIn(edit.next))
    budget -= lines.size * deleted.size
    const [best] = [...deleted]
      .map(([path, old]) => ({
        path,
        share: old.intersection(lines).size / Math.max(old.size, lines.size, 1),
      }))
      .toSorted((a, b) => b.share - a.share)
    if (!best || best.share < ALIKE) return edit
    deleted.delete(best.path)
    return { ...edit, renamedFrom: best.path }
  })
}
