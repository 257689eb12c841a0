import { z } from 'zod'
import { isOpen } from '../../core/approvals/change-state.ts'
import { callText } from '../../core/behaviour.ts'
import type { Change } from '../../core/change.ts'
import { stepBetween, withStep } from '../../core/edits/edit-stack.ts'
import type { Difference } from '../../core/evidence.ts'
import { Refusal } from '../../core/refusal.ts'
import { count } from '../../core/words.ts'
import { topOf } from '../../fixers/layers.ts'
import { readExactly } from '../../project/files.ts'
import { someId, workstationUseCase } from '../context.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { layersUnder, refuseBare, revisionOf, stackOn } from './current-edits.ts'
import { locate } from './locate.ts'
import { proveIfTrusted } from './measure.ts'
import { refit, revisable } from './prove.ts'
import { type Proposal, submit } from './submit.ts'
import { testFor } from './test-for-difference.ts'

function differenceOf({ title, evidence }: Change, place: number): Difference {
  const differences = evidence?.verdict.behaviour?.differences ?? []
  const has = differences.length > 0 ? `only ${count(differences.length, 'difference')}` : 'no difference'
  const difference = differences[place - 1]
  if (difference) return difference
  throw new Refusal('not_found', `"${title}" shows ${has} from the old code.`)
}

function refuseUnlessItPasses({ proofResult }: Pick<Proposal, 'proofResult'>, earlier: readonly string[]) {
  const verdict = proofResult?.verdict
  const isNew = (test: string) => !earlier.includes(test) && !verdict?.stillFailing.includes(test)
  if (verdict?.proof !== 'failing' && verdict?.added.some(isNew)) return
  const why = verdict?.proof === 'failing' ? verdict.reasons[0] : 'The runner did not report it as passing.'
  throw new Refusal('conflict', `The test was not kept. ${why}`)
}

export const keepTest = workstationUseCase({
  summary:
    "Keep a difference in behaviour as a test, in the style of the project's others. It is a new revision, or a change of its own if the code is in the folder already.",
  attempt: 'keep a difference as a test',
  needs: 'run',
  input: z.object({
    id: someId,
    digest: someId.optional(),
    difference: z.int().min(1).default(1).describe("Its place in the verdict's list, counting from 1"),
  }),
  async handler(input, context): Promise<Change> {
    const shown = await context.gate('change.show', { id: input.id })
    const isInFolder = shown.status === 'applied' || (shown.work !== null && isOpen(shown))
    const change = isInFolder ? shown : await revisable(context, shown.id, input.digest)
    if (input.digest && !change.digest.startsWith(input.digest))
      throw new Refusal('conflict', `"${change.title}" has a new revision. Choose from its differences.`)
    refuseBare(change)
    const difference = differenceOf(change, input.difference)
    const located = await locate(context, change)
    const root = located.project.path
    refuseUntrusted(located.project)

    const under = isInFolder ? [] : topOf(await layersUnder(context, change, root))
    const top = isInFolder ? [] : await stackOn(root, under, (await revisionOf(context, change)).edits)
    async function read(path: string) {
      const edit = top.find((each) => each.path === path)
      return edit ? edit.next && { bytes: edit.next, mode: edit.mode } : readExactly(root, path)
    }
    const evidence = (await context.gate('change.evidence', { id: change.id }))!
    const step = [await testFor(difference, evidence, read)]
    if (!isInFolder) {
      const proposal = await refit(context, change, located, withStep(stepBetween(under, top), step))
      refuseUnlessItPasses(proposal, evidence.verdict.added)
      return submit(context, proposal)
    }
    const measured = await proveIfTrusted(context, located, [], step)
    refuseUnlessItPasses(measured, [])
    return submit(context, {
      ...located,
      ...measured,
      title: `Test ${callText(difference)}`.slice(0, 200).toWellFormed(),
      reason: `It keeps what "${change.title}" made of this call.`,
      author: { engine: 'outside', name: context.actor.name },
      edits: step,
      commands: [],
      dependsOn: [],
      revises: null,
    })
  },
})
