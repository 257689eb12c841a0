import type { Change } from '../../core/change.ts'
import { Refusal } from '../../core/refusal.ts'
import { storedRun } from '../../store/workstation/runs.ts'
import type { WorkstationContext } from '../context.ts'

/** Several agents' answers to one task may merge cleanly, and would then do the work twice. */
export async function refuseRivals({ store }: WorkstationContext, changes: readonly Change[]): Promise<void> {
  for (const [runId, ofRun] of Map.groupBy(changes, ({ runId }) => runId)) {
    const attempts = runId && ofRun.length > 1 ? (await storedRun(store.db, runId))?.attempts : null
    const rivals = attempts?.filter(({ changeId }) => ofRun.some(({ id }) => id === changeId)) ?? []
    if (rivals.length < 2) continue
    throw new Refusal(
      'conflict',
      `The changes by ${rivals.map(({ agent }) => agent).join(' and ')} are alternatives for one task. Skip all but one, and apply again.`,
    )
  }
}
