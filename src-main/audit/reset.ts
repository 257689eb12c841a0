import { z } from 'zod'
import { Refusal } from '../core/refusal.ts'
import { ensureActors } from '../gate/identity.ts'
import { noteSigner } from '../store/archives.ts'
import { liveLeases } from '../store/gate/leases.ts'
import type { Db } from '../store/store.ts'
import { unendedRuns } from '../store/workstation/runs.ts'
import { gateUseCase } from '../use-case/use-case.ts'

/** In any process: its outcome would have no store to be logged in. */
async function refuseDuringWork(db: Db): Promise<void> {
  if ((await unendedRuns(db)).length > 0)
    throw new Refusal('conflict', 'A run is under way. Wait for it, or cancel it.')
  const [lease] = await liveLeases(db)
  if (lease)
    throw new Refusal(
      'conflict',
      `An ${lease.kind} by ${lease.actor} is under way. Wait for it, or release its lease, ${lease.id}.`,
    )
}

export const resetStore = gateUseCase({
  summary: 'Move the store to an archive, and start an empty one.',
  attempt: 'reset the store',
  needs: 'administer',
  connected: { refusal: "A team's store can't be reset from here. Disconnect to reset this computer's." },
  input: z.object({}),
  async handler(_input, { store, actor, door, team, emit }) {
    const archived = await store.reset({ actor, door }, refuseDuringWork)
    if (store.kind === 'sqlite') await noteSigner(archived.archive, store.key.fingerprint)
    await ensureActors(store, team)
    emit({ type: 'changed' })
    return archived
  },
})
