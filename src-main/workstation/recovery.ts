import { recoverJournals } from '../project/recover.ts'
import type { Store } from '../store/store.ts'
import type { Caller } from '../use-case/use-case.ts'
import { settleUnreported } from './changes/settle.ts'
import type { WorkstationContext } from './context.ts'
import { endInterruptedRuns } from './runs/interrupted.ts'

/** Finishes what a process that died, or an outage, left open. Gives what the user should be told of it. */
export async function recoverFromCrash(
  store: Store,
  home: string,
  contextFor: (caller: Caller) => WorkstationContext,
): Promise<string[]> {
  return [
    ...(await recoverJournals(home)),
    ...(await settleUnreported(store.db, home, contextFor)),
    ...(await endInterruptedRuns(store, home, contextFor)),
  ]
}
