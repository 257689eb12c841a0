import { errorCode, Refusal } from '../core/refusal.ts'
import { journalOutcome, recoverJournals } from '../project/recover.ts'
import type { Store } from '../store/store.ts'
import { saveRun, storedRun, unendedRuns } from '../store/workstation/runs.ts'
import { markSettled, unsettledWrites } from '../store/workstation/writes.ts'
import type { Caller } from '../use-case/use-case.ts'
import type { WorkstationContext } from './context.ts'

type ContextFor = (caller: Caller) => WorkstationContext

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

/** Tells the gate how an apply or an undo ended. One that can't be told now is told at the next start. */
export async function settleWrite(
  context: WorkstationContext,
  id: string,
  failure: string | null,
): Promise<void> {
  try {
    await context.gate(
      'gate.settle',
      failure ? { leaseId: id, outcome: 'failed', detail: failure } : { leaseId: id, outcome: 'done' },
    )
  } catch (error) {
    // Without a lease there is nothing to settle: the write never began.
    if (!(error instanceof Refusal && error.code === 'not_found')) throw error
  }
  await context.write(({ db }) => markSettled(db, id))
}

async function settleInterruptedWrites(store: Store, home: string, contextFor: ContextFor): Promise<void> {
  for (const problem of await recoverJournals(home)) console.error(problem)
  for (const { id, pid, caller } of await unsettledWrites(store.db)) {
    const outcome = await journalOutcome(home, id)
    if (outcome === 'running' || (outcome === 'none' && isAlive(pid))) continue
    const failure =
      outcome === 'applied'
        ? null
        : 'Countersign stopped before it finished, so every file was left as it was.'
    await settleWrite(contextFor(caller), id, failure).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error
    })
  }
}

async function endInterruptedRuns(store: Store, contextFor: ContextFor): Promise<void> {
  for (const { id, pid, caller } of await unendedRuns(store.db)) {
    const run = isAlive(pid) ? null : await storedRun(store.db, id)
    if (!run) continue
    const summary = 'Countersign stopped before this run ended. The changes that it had proved are kept.'
    await contextFor(caller).report(
      { action: 'run.ended', summary, projectId: run.project.id, runId: id, data: { end: 'failed' } },
      (db) =>
        saveRun(
          db,
          { ...run, end: 'failed', endedAt: new Date().toISOString(), progress: null, summary },
          caller,
        ),
    )
  }
}

/** Finishes what a process that died left open. */
export async function recoverFromCrash(store: Store, home: string, contextFor: ContextFor): Promise<void> {
  await settleInterruptedWrites(store, home, contextFor)
  await endInterruptedRuns(store, contextFor)
}
