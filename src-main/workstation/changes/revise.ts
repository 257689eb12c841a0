import { z } from 'zod'
import { isText } from '../../core/bytes.ts'
import { keepHunks } from '../../core/edits/hunks.ts'
import { foldRenames } from '../../core/edits/line-diff.ts'
import { matchFileStyle } from '../../core/edits/text-edit.ts'
import { Refusal } from '../../core/refusal.ts'
import { changesSomething, type FileEdit } from '../../core/revision.ts'
import { someId, workstationUseCase } from '../context.ts'
import { asProof } from '../jobs/proof.ts'
import { refuseBare, refuseInPlace, revisionOf } from './current-edits.ts'
import { locate } from './locate.ts'
import { refit, revisable } from './prove.ts'
import { submit } from './submit.ts'
import { unmasked } from './unmask.ts'

const fileRevision = z.object({
  path: z.string().min(1),
  text: z.string().optional().describe("The file's whole new text. A secret's marker stands for that secret"),
  keepHunks: z.array(z.int().min(0)).optional().describe('The hunks to keep, counting from 0'),
})

function reviseFile(
  edits: FileEdit[],
  { path, text, keepHunks: kept }: z.output<typeof fileRevision>,
): FileEdit[] {
  const shown = foldRenames(edits).find((edit) => edit.path === path)
  if (!shown) throw new Refusal('not_found', `${path} is not one of this change's files.`)
  if (text !== undefined && shown.next && !isText(shown.next)) {
    throw new Refusal('invalid', `${path} is not UTF-8 text, so it can't be edited here without damaging it.`)
  }
  const chosen = kept ? keepHunks(shown, kept) : shown
  const next = text === undefined ? chosen.next : matchFileStyle(shown.next ?? shown.base, text)
  return edits.map((edit) => (edit.path === path ? { ...edit, next } : edit))
}

export const revise = workstationUseCase({
  summary: 'Drop hunks of a change or edit its text. That is a new revision, proved and decided again.',
  attempt: 'revise a change',
  needs: 'propose',
  input: z.object({ id: someId, digest: someId, files: z.array(fileRevision).min(1) }),
  async handler({ id, digest, files }, context) {
    const change = await revisable(context, id, digest)
    refuseBare(change)
    refuseInPlace(change)
    const current = (await revisionOf(context, change)).edits
    const revisions = files.map(async (file) => {
      const shown = foldRenames(current).find(({ path }) => path === file.path)
      return shown && file.text ? { ...file, text: await unmasked(context, change, shown, file.text) } : file
    })
    const edits = (await Promise.all(revisions)).reduce(reviseFile, current).filter(changesSomething)
    if (edits.length === 0)
      throw new Refusal('invalid', 'That leaves nothing of the change. Skip it instead.')
    const located = await locate(context, change)
    return asProof(context, located.project, async (listed) =>
      submit(listed, await refit(listed, change, located, edits)),
    )
  },
})
