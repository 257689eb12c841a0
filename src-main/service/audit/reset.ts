import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { liveLeases } from '../../store/gate/leases.ts'
import type { Db } from '../../store/store.ts'
import { ensureActors } from '../gate/identity.ts'
import { gateUseCase } from '../use-case.ts'

/** Its outcome would have no store to be logged in. */
async function refuseDuringApply(db: Db): Promise<void> {
  const [lease] = await liveLeases(db)
  if (lease)
    throw new Refusal(
      'conflict',
      `An ${lease.kind} by ${lease.actor} is under way. Wait for it, or release its lease, ${lease.id}.`,
    )
}

export const resetStore = gateUseCase({
  summary: 'Move the store to an archive, and start an empty one.',
  needs: 'administer',
  input: z.object({}),
  async handler(_input, { store, actor, door, team, emit }) {
    const archived = await store.reset({ actor, door }, refuseDuringApply)
    await ensureActors(store, team)
    emit({ type: 'changed' })
    return archived
  },
})
