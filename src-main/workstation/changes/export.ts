import { z } from 'zod'
import { sarifOfChange } from '../../analysis/change-sarif.ts'
import { isText } from '../../core/bytes.ts'
import type { Change } from '../../core/change.ts'
import { failuresOf } from '../../core/failures.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Revision } from '../../core/revision.ts'
import { gitPrefix } from '../../project/git.ts'
import { mailPatch } from '../../project/patch-write.ts'
import { junitOfChange } from '../../reports/junit.ts'
import { pullRequestMarkdown } from '../../reports/pull-request.ts'
import { holdsMarker } from '../../secrets/markers.ts'
import { diffOf, maskRevision, newMasker } from '../../secrets/masking.ts'
import { someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { refuseBare, revisionToRead } from './current-edits.ts'
import { locate } from './locate.ts'

/** A patch must be exact to be of use, so one that would have to be masked is refused. */
async function exactPatch(change: Change, { edits, masked }: Revision, maskedDiff: string): Promise<string> {
  const instead = 'Apply the change here, or export it as Markdown.'
  refuseBare(change)
  const foreign = edits.find(({ base, next }) =>
    [base, next].some((bytes) => bytes && !bytes.includes(0) && !isText(bytes)),
  )
  if (foreign)
    throw new Refusal('conflict', `${foreign.path} is not UTF-8, so a patch would damage it. ${instead}`)
  const lines = (diff: string) => diff.replaceAll(/^index .*$/gm, '')
  if (lines(await diffOf(edits)) !== lines(maskedDiff) || (masked && holdsMarker(maskedDiff))) {
    throw new Refusal(
      'conflict',
      `The patch would show a secret, in a changed line or beside one. ${instead}`,
    )
  }
  const { title, reason, digest } = change
  return mailPatch({
    title,
    reason,
    digest,
    edits,
    author: change.requester,
    date: new Date(change.updatedAt),
  })
}

/** A teammate's change can be exported where no folder holds its project. */
async function folderInRepository(context: WorkstationContext, change: Change): Promise<string> {
  try {
    return await gitPrefix((await locate(context, change)).project.path)
  } catch (error) {
    if (error instanceof Refusal) return ''
    throw error
  }
}

export const exportChange = workstationUseCase({
  summary:
    'Export a change as a patch for "git am", as Markdown for a pull request, or as SARIF or JUnit XML.',
  attempt: 'export a change',
  needs: 'export',
  input: z.object({ id: someId, format: z.enum(['patch', 'markdown', 'sarif', 'junit']) }),
  async handler({ id, format }, context) {
    const change = await context.gate('change.show', { id })
    const revision = await revisionToRead(context, change)
    const { diff, commands } = await maskRevision(await newMasker(context.home), revision)
    const writers = {
      patch: () => exactPatch(change, revision, diff),
      markdown: async () =>
        pullRequestMarkdown(
          { ...change, commands },
          diff,
          failuresOf(await context.gate('change.evidence', { id })),
        ),
      sarif: async () => sarifOfChange(change, await folderInRepository(context, change)),
      junit: async () => junitOfChange(change, await context.gate('change.evidence', { id })),
    }
    const text = await writers[format]()
    await context.report({
      action: 'export.made',
      summary: `Exported "${change.title}" as ${format}`,
      projectId: change.project?.id ?? null,
      changeId: change.id,
      data: { format, digest: change.digest },
    })
    return text
  },
})
