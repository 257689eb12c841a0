import { z } from 'zod'
import { bytesOf } from '../../core/bytes.ts'
import type { Change } from '../../core/change.ts'
import { stepBetween } from '../../core/edits/edit-stack.ts'
import { Refusal } from '../../core/refusal.ts'
import { digestOf, type FileEdit } from '../../core/revision.ts'
import { titleFor } from '../../core/title.ts'
import { topOf } from '../../fixers/layers.ts'
import { readPatch } from '../../project/patch-read.ts'
import { folderPath, someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { asProof } from '../jobs/proof.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { commandsOf, layersUnder, revisionOf, stackOn } from './current-edits.ts'
import { locate, type Located } from './locate.ts'
import { proveIfTrusted } from './measure.ts'
import { renewEvidence, submit } from './submit.ts'
import { proveAgain } from './work.ts'

/** Refuses early, before any check runs, what the gate would refuse afterwards. */
export async function revisable(context: WorkstationContext, id: string, digest?: string): Promise<Change> {
  const change = await context.gate('change.show', { id })
  if (change.refusals.revise) throw new Refusal('forbidden', change.refusals.revise)
  if (digest && !change.digest.startsWith(digest)) {
    throw new Refusal(
      'conflict',
      `The change has moved on to revision ${change.revision}. Read that one first.`,
    )
  }
  return change
}

/** Fits edits to the folder as it is now, and proves them there on top of what the change depends on. */
export async function refit(
  context: WorkstationContext,
  change: Change,
  located: Located,
  edits: FileEdit[],
  { vouched = false } = {},
) {
  const layers = await layersUnder(context, change, located.project.path)
  const under = topOf(layers)
  const top = await stackOn(located.project.path, under, edits)
  const step = stepBetween(under, top)
  return {
    ...located,
    title: titleFor(step, change),
    reason: change.reason,
    author: change.author,
    commands: await commandsOf(context, change),
    revises: change,
    dependsOn: layers.map((layer) => layer.change.id),
    edits: step,
    ...(await proveIfTrusted(context, { ...located, vouched }, under, top)),
  }
}

export const prove = workstationUseCase({
  summary:
    "Run a change's checks on the folder as it is now. A bare patch, or a change whose files have moved, gets a new revision.",
  attempt: 'prove a change',
  needs: 'run',
  input: z.object({ id: someId, path: folderPath.optional() }),
  async handler({ id, path }, context) {
    const change = await context.gate('change.show', { id })
    const located = await locate(context, change, path)
    refuseUntrusted(located.project)
    if (change.work) return proveAgain(context, located.project, change, change.work)
    const { edits, barePatch } = await revisionOf(context, change)
    const whole =
      barePatch === null ? edits : (await readPatch(bytesOf(barePatch), located.project.path)).edits
    return asProof(context, located.project, async (listed) => {
      const proposal = await refit(listed, change, located, whole, { vouched: true })
      const digest = digestOf({ ...proposal, barePatch: null })
      if (digest !== change.digest || change.stale || !change.project || !proposal.proofResult)
        return submit(context, proposal)
      return renewEvidence(context, change, { ...proposal, proofResult: proposal.proofResult })
    })
  },
})
