import { z } from 'zod'
import { isText, textOf } from '../../core/bytes.ts'
import { Refusal } from '../../core/refusal.ts'
import { readProjectFile } from '../../project/files.ts'
import { listFiles } from '../../project/scan.ts'
import { folderAt } from '../../store/workstation/folders.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'

async function refuseUnopened({ store }: WorkstationContext, path: string): Promise<void> {
  if (!(await folderAt(store.db, path)))
    throw new Refusal('not_found', `${path} is not an open project. Open it first.`)
}

export const files = workstationUseCase({
  summary: "List a project's files, without those that its ignore files exclude.",
  attempt: "list a project's files",
  needs: 'read',
  input: z.object({ path: folderPath }),
  async handler({ path }, context) {
    await refuseUnopened(context, path)
    return listFiles(path, context.signal)
  },
})

export const readFile = workstationUseCase({
  summary: 'Read one file of a project, to show it.',
  attempt: 'read a file',
  needs: 'read',
  input: z.object({ path: folderPath, file: z.string().min(1) }),
  async handler(
    { path, file },
    context,
  ): Promise<{ text: string | null; hidden: 'binary' | 'oversized' | null }> {
    await refuseUnopened(context, path)
    try {
      const bytes = await readProjectFile(path, file)
      if (!bytes) return { text: null, hidden: null }
      return isText(bytes) ? { text: textOf(bytes), hidden: null } : { text: null, hidden: 'binary' }
    } catch (error) {
      if (error instanceof Refusal && error.code === 'too_large') return { text: null, hidden: 'oversized' }
      throw error
    }
  },
})
