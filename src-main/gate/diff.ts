import { z } from 'zod'
import { sameBytes, textOf } from '../core/bytes.ts'
import type { FileDiff } from '../core/change.ts'
import { foldRenames } from '../core/edits/line-diff.ts'
import type { FileEdit } from '../core/revision.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { findChange } from './find-change.ts'
import { changeId } from './inputs.ts'
import { revisionNumber, numberedRevision } from './read.ts'
import { summariseEdits } from './summarise.ts'

const SHOWN_BYTES = 5 * 1024 * 1024

/** From the files as one revision leaves them to the files as another does. */
function editsBetween(from: FileEdit[], to: FileEdit[]): FileEdit[] {
  const byPath = (edits: FileEdit[]) => new Map(edits.map((edit) => [edit.path, edit]))
  const [older, newer] = [byPath(from), byPath(to)]
  const left = (edit: FileEdit | undefined, other: FileEdit) =>
    edit ? { bytes: edit.next, mode: edit.mode } : { bytes: other.base, mode: other.baseMode }
  return [...new Map([...older, ...newer])]
    .map(([path, either]) => {
      const [before, after] = [left(older.get(path), either), left(newer.get(path), either)]
      return { path, base: before.bytes, baseMode: before.mode, next: after.bytes, mode: after.mode }
    })
    .filter(
      ({ base, next, baseMode, mode }) => !sameBytes(base, next) || (next !== null && baseMode !== mode),
    )
}

async function fileDiffs(edits: FileEdit[]): Promise<FileDiff[]> {
  return (await summariseEdits(edits)).map(({ summary, hunks }, index) => {
    const { base, next } = edits[index]!
    const oversized = Math.max(base?.length ?? 0, next?.length ?? 0) > SHOWN_BYTES
    const hidden = summary.binary ? 'binary' : oversized ? 'oversized' : null
    const shown = (bytes: Uint8Array | null) => (bytes && !hidden ? textOf(bytes) : null)
    return { ...summary, before: shown(base), after: shown(next), hidden, hunks }
  })
}

export const showDiff = gateUseCase({
  summary: "Show a revision's diff, against the project or against another revision.",
  attempt: "show a change's diff",
  needs: 'read_own',
  input: z.object({ id: changeId, revision: revisionNumber.optional(), against: revisionNumber.optional() }),
  async handler({ id, revision, against }, { store: { db }, actor }) {
    const change = await findChange(db, id, actor)
    const { edits } = await numberedRevision(db, change, revision)
    if (against === undefined) return fileDiffs(foldRenames(edits))
    return fileDiffs(editsBetween((await numberedRevision(db, change, against)).edits, edits))
  },
})
