import { existsSync } from 'node:fs'
import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { planUndo } from '../../project/apply.ts'
import { writeWithId } from '../../store/workstation/writes.ts'
import { someId, workstationUseCase } from '../context.ts'
import { folderUnknown, locate } from './locate.ts'
import { writeUnderLease } from './write.ts'

export const undo = workstationUseCase({
  summary: 'Put back the files of an applied change, and of those applied with it. Commands are not undone.',
  attempt: 'undo a change',
  needs: 'undo',
  input: z.object({ id: someId }),
  async handler({ id }, context) {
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
    const { project } = await locate(context, change, applied.path)
    await writeUnderLease(context, project.path, await planUndo(context.home, project.path, applyId), {
      kind: 'undo',
      applyId,
    })
    const undone = await context.gate('change.list', { projectId: project.id, status: 'undone' })
    return undone.filter((other) => other.applyId === applyId)
  },
})
