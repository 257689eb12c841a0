import type { Change } from '../../core/change.ts'
import { Refusal } from '../../core/refusal.ts'
import { firstFew } from '../../core/words.ts'
import { journalOutcome } from '../../project/recover.ts'
import type { Db } from '../../store/store.ts'
import { markSettled, unsettledWrites } from '../../store/workstation/writes.ts'
import type { Caller } from '../../use-case/use-case.ts'
import type { WorkstationContext } from '../context.ts'
import { isUnderWay } from '../under-way.ts'

/** Tells the gate how an apply or an undo ended, and gives its changes as they then stand. */
export async function settleWrite(
  context: WorkstationContext,
  leaseId: string,
  failure: { detail: string; unheard: boolean } | null,
): Promise<Change[]> {
  const changes = await context
    .gate('gate.settle', { leaseId, outcome: failure ? 'failed' : 'done', ...failure })
    .catch((error: unknown) =>
      // Without a lease there is nothing to settle: the write never began.
      error instanceof Refusal && error.code === 'not_found' ? [] : Promise.reject(error),
    )
  await context.write(({ db }) => markSettled(db, leaseId))
  return changes
}

/** Settles the writes that ended without the gate hearing of it, and says how each ended. */
export async function settleUnreported(
  db: Db,
  home: string,
  contextFor: (caller: Caller) => WorkstationContext,
): Promise<string[]> {
  const news: string[] = []
  for (const write of await unsettledWrites(db)) {
    // Asked first, since a process that ends well in the meantime has not crashed.
    const underWay = isUnderWay(write)
    const outcome = await journalOutcome(home, write.id)
    if (outcome === 'running' || (outcome === 'none' && underWay)) continue
    const detail = 'It was cut short, so every file was left as it was.'
    const failure = outcome === 'applied' ? null : { detail, unheard: outcome === 'none' }
    const changes = await settleWrite(contextFor(write.caller), write.id, failure).catch((error: unknown) =>
      error instanceof Refusal ? [] : Promise.reject(error),
    )
    const titles = firstFew(changes.map(({ title }) => `"${title}"`))
    if (changes[0] && !underWay)
      news.push(
        failure
          ? `Writing the files of ${titles} was cut short, and they were all left as they were.`
          : `The files of ${titles} were all written, and it is now logged as ${changes[0].status}.`,
      )
  }
  return news
}
