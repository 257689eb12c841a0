import { bytesOf, isText, sameBytes, textOf } from '../core/bytes.ts'
import { Refusal } from '../core/refusal.ts'
import { digestOf, type FileEdit, type Revision } from '../core/revision.ts'
import { readPatch } from '../project/patch-read.ts'
import { readRevision } from '../store/gate/revisions.ts'
import type { Context } from '../use-case/use-case.ts'
import { findChange } from './find-change.ts'

/** A patch knows only whether it switches a file's executable bit on or off. */
const modeSwitch = ({ base, baseMode, mode }: FileEdit) => (mode & 0o100) - (base ? baseMode & 0o100 : 0)

async function isThatPatch(patch: string, { edits }: Revision): Promise<boolean> {
  const bases = edits.flatMap(({ path, base }) => (base && isText(base) ? [[path, textOf(base)]] : []))
  const expected = await readPatch(bytesOf(patch), null, Object.fromEntries(bases)).catch(
    (error: unknown) => {
      if (!(error instanceof Refusal)) throw error
    },
  )
  const sent = new Map(edits.map((edit) => [edit.path, edit]))
  return (
    expected?.edits.length === edits.length &&
    expected.edits.every((wanted) => {
      const edit = sent.get(wanted.path)
      return (
        edit &&
        sameBytes(edit.base, wanted.base) &&
        sameBytes(edit.next, wanted.next) &&
        modeSwitch(edit) === modeSwitch(wanted)
      )
    })
  )
}

/**
 * The digest of the bare change that `revision` merely fits to its project, or null if it does anything more.
 * The gate works this out itself, since it decides whether the sender may still approve.
 */
export async function pickedUpFrom(changeId: string, revision: Revision, { store, actor }: Context) {
  const change = await findChange(store.db, changeId, actor)
  // Sending it again in spite of a request for changes is taking it on as one's own.
  if (!change.facts.bare || revision.barePatch !== null || change.status === 'changes_requested') return null
  const { barePatch, commands } = await readRevision(store.db, change.id, change.revision)
  const faithful =
    barePatch === null
      ? digestOf(revision) === change.digest
      : JSON.stringify(commands) === JSON.stringify(revision.commands) &&
        (await isThatPatch(barePatch, revision))
  return faithful ? change.digest : null
}
