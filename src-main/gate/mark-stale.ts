import { z } from 'zod'
import { requireAllowed, requireDigest } from '../core/approvals/change-actions.ts'
import type { ChangeState } from '../core/approvals/change-state.ts'
import { maskText } from '../secrets/masking.ts'
import { updateChange } from '../store/gate/write-changes.ts'
import type { Transaction } from '../store/store.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { findChange, present } from './find-change.ts'
import { changeId, digest, prose } from './inputs.ts'
import { now, recordOn } from './record.ts'
import { readSituation } from './situation.ts'

export async function flagStale(tx: Transaction, before: ChangeState, reason: string): Promise<ChangeState> {
  if (before.stale === reason) return before
  const change = { ...before, stale: reason, updatedAt: now() }
  await updateChange(tx.db, change)
  await recordOn(tx, change, 'change.stale', `"${change.title}" is stale`, { reason })
  return change
}

export const markStale = gateUseCase({
  summary: 'Flag a change that no longer fits its folder, so that it needs a new revision.',
  attempt: 'flag a change as stale',
  needs: 'apply',
  withheld: true,
  input: z.object({ id: changeId, digest, reason: prose(20_000).min(1) }),
  async handler(input, context) {
    const reason = await maskText(context.home, input.reason)
    return context.write(async (tx) => {
      const situation = await readSituation(tx.db, context.team)
      const change = await findChange(tx.db, input.id, context.actor)
      requireAllowed('revise', change, context.actor, situation.around(change))
      requireDigest(change, input.digest)
      return present(await flagStale(tx, change, reason), context.actor, situation)
    })
  },
})
