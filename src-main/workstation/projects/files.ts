import { z } from 'zod'
import { whyNot } from '../../core/approvals/roles.ts'
import { isText, textOf } from '../../core/bytes.ts'
import { Refusal } from '../../core/refusal.ts'
import { readProjectFile } from '../../project/files.ts'
import { listFiles } from '../../project/scan.ts'
import { newMasker } from '../../secrets/masking.ts'
import { folderAt } from '../../store/workstation/folders.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'

async function refuseUnopened({ store }: WorkstationContext, path: string) {
  const folder = await folderAt(store.db, path)
  if (!folder) throw new Refusal('not_found', `${path} is not an open project. Open it first.`)
  return folder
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
  summary:
    'Read one file of a project, to show it. Its secrets are masked, unless they are asked for, which is logged.',
  attempt: 'read a file',
  needs: 'read',
  input: z.object({ path: folderPath, file: z.string().min(1), reveal: z.boolean().default(false) }),
  async handler(
    { path, file, reveal },
    context,
  ): Promise<{ text: string | null; hidden: 'binary' | 'oversized' | null; masked?: boolean }> {
    const folder = await refuseUnopened(context, path)
    const forbidden = reveal && whyNot(context.actor, 'reveal')
    if (forbidden) throw new Refusal('forbidden', forbidden)
    try {
      const bytes = await readProjectFile(path, file)
      if (!bytes) return { text: null, hidden: null }
      if (!isText(bytes)) return { text: null, hidden: 'binary' }
      const text = textOf(bytes)
      const shown = reveal ? text : await (await newMasker(context.home)).mask(text, file)
      if (reveal) {
        const summary = `Read ${file} of ${folder.name} with its secrets`
        await context.report({
          action: 'secret.revealed',
          summary,
          projectId: folder.project_id,
          data: { file },
        })
      }
      return { text: shown, hidden: null, ...(shown !== text && { masked: true }) }
    } catch (error) {
      if (error instanceof Refusal && error.code === 'too_large') return { text: null, hidden: 'oversized' }
      throw error
    }
  },
})
