import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { prove } from '../changes/prove.ts'
import { folderPath, someId, workstationUseCase } from '../context.ts'
import { followVerdicts } from './follow-verdicts.ts'

const SECONDS_FOR_EACH_DEPTH = 15
const DEEPEST = 20

export const compare = workstationUseCase({
  summary:
    "Compare a change's behaviour with the old code's again, with more time and more inputs. The result joins its evidence later, as the mutants' does.",
  attempt: "compare a change's behaviour",
  needs: 'run',
  input: z.object({
    id: someId,
    path: folderPath.optional(),
    seconds: z.number().positive().max(86_400).default(60),
    depth: z
      .int()
      .min(1)
      .max(DEEPEST)
      .optional()
      .describe('Multiplies the inputs. By default it grows with the time'),
  }),
  async handler({ id: given, path, seconds, depth }, context) {
    const { latest, pending } = context.followUps
    let change = await context.gate('change.show', { id: given })
    const known = latest.get(change.id)
    const isKnown =
      known?.change.digest === change.digest && known.proved.after.treeHash === change.evidence?.treeHash
    if (!isKnown || change.stale) change = await prove.handler({ id: change.id, path }, context)
    const followed = latest.get(change.id)
    if (!followed || change.proof === 'failing' || change.proof === 'untested')
      throw new Refusal(
        'conflict',
        `"${change.title}" is ${change.proof}. Behaviour is compared only for a change that passes.`,
      )
    await pending.get(change.id)?.ended.promise
    const asked = { depth: depth ?? Math.min(DEEPEST, Math.ceil(seconds / SECONDS_FOR_EACH_DEPTH)) }
    followVerdicts(context, { ...followed.setting, budgetMs: seconds * 1000, asked }, [
      { change, proved: followed.proved },
    ])
    return change
  },
})
