import { z } from 'zod'
import { withStep } from '../../../core/edits/edit-stack.ts'
import { guardTests } from '../../edit-guards.ts'
import { keptBytes, removeFile } from '../editing/save.ts'
import { refuseCredentials } from '../project-view.ts'
import { defineTool, Mistake, noSuchFile } from './tool.ts'

export const renameFile = defineTool(
  'rename_file',
  'Rename or move a file.',
  z.object({ path: z.string().min(1), to: z.string().min(1) }),
  async (args, context) => {
    const { workspace } = context.editSession
    const [from, to] = await Promise.all([workspace.resolve(args.path), workspace.resolve(args.to)])
    const bytes = await workspace.read(from)
    if (!bytes) throw await noSuchFile(context, args.path)
    refuseCredentials(to)
    if (await workspace.read(to)) throw new Mistake('the name is taken', `${to} exists. Choose another name.`)
    guardTests({ path: to, base: await keptBytes(context, to), next: bytes }, context.openedTests)
    const before = await workspace.edits()
    await removeFile(context, from)
    try {
      const old = [...before, ...(await workspace.edits())].find(({ path }) => path === from)!
      const moved = { path: to, base: null, baseMode: old.mode, next: bytes, mode: old.mode }
      const renamedFrom = old.base ? from : old.renamedFrom
      await workspace.setEdits(withStep(await workspace.edits(), [{ ...moved, renamedFrom }]))
    } catch (error) {
      await workspace.setEdits(before)
      throw error
    }
    return { text: `Renamed ${from} to ${to}. Update what refers to it.`, detail: `to ${to}` }
  },
)
