import { existsSync } from 'node:fs'
import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { planUndo } from '../../project/apply.ts'
import { writeWithId } from '../../store/workstation/writes.ts'
import { someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { folderUnknown, locate } from './locate.ts'
import { settleUnreported } from './settle.ts'
import { refuseUnsaved, unsavedFiles } from './unsaved.ts'
import { beforeWriting, writeUnderLease } from './write.ts'

async function undoChange(context: WorkstationContext, id: string, unsaved?: string[]) {
  await settleUnreported(context.store.db, context.home, () => context)
  const change = await context.gate('change.show', { id })
  const { applyId } = change
  if (change.refusals.undo || !applyId)
    throw new Refusal('conflict', change.refusals.undo ?? 'It was never applied.')
  const applied = await writeWithId(context.store.db, applyId)
  if (!applied)
    throw new Refusal(
      'not_found',
      'This change was applied on another computer, and can be undone only there.',
    )
  if (!existsSync(applied.path)) throw folderUnknown(change)
  const { path, git } = (await locate(context, change, applied.path)).project
  const edits = await planUndo(context.home, path, applyId, git?.branch)
  if (edits.length === 0 && change.files.length > 0 && !change.work) {
    throw new Refusal(
      'conflict',
      'The folder already held this change when it was applied, so no file was written, and none can be put back. Revert it by hand.',
    )
  }
  await refuseUnsaved(path, edits, unsaved)
  const undone = await writeUnderLease(context, path, edits, { kind: 'undo', applyId })
  return undone.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt))
}

export const undo = workstationUseCase({
  summary: 'Put back the files of an applied change, and of those applied with it. Commands are not undone.',
  attempt: 'undo a change',
  needs: 'undo',
  input: z.object({ id: someId, unsaved: unsavedFiles }),
  handler: ({ id, unsaved }, context) =>
    undoChange(context, id, unsaved).catch((error: unknown) =>
      Promise.reject(beforeWriting(error, 'undone')),
    ),
})
