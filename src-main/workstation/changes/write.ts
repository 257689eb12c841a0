import { randomUUID } from 'node:crypto'
import type { Change } from '../../core/change.ts'
import type { Evidence } from '../../core/evidence.ts'
import { FailedAfterWriting, messageOf } from '../../core/refusal.ts'
import { hashOf } from '../../core/revision.ts'
import { applyEdits, type PlannedEdit } from '../../project/apply.ts'
import { noteWrite } from '../../store/workstation/writes.ts'
import { ServerAway } from '../../team/link.ts'
import type { WorkstationContext } from '../context.ts'
import { inHand } from '../under-way.ts'
import { settleWrite } from './settle.ts'

type Purpose =
  | {
      kind: 'apply'
      changes: { id: string; digest: string }[]
      policyVersion: number
      evidence: Evidence | null
      branch: string | null
    }
  | { kind: 'undo'; applyId: string }

/** An outage that stopped an apply or an undo before any file was touched, as the user should hear of it. */
export function beforeWriting(error: unknown, done: 'applied' | 'undone'): unknown {
  if (!(error instanceof ServerAway)) return error
  const { message } = error.cause instanceof ServerAway ? error.cause : error
  const next = `No file was written, and nothing is ${done}. Try again when it is back, or disconnect.`
  return new ServerAway(`${message} ${next}`, false)
}

/**
 * The only place that writes to a user's folder: under the gate's lease, and through the journal.
 * Edits that are `alreadyThere` are logged and leave the journal empty, so an undo has nothing to take back.
 * Gives the changes as they stand afterwards.
 */
export async function writeUnderLease(
  context: WorkstationContext,
  root: string,
  edits: PlannedEdit[],
  purpose: Purpose,
  { alreadyThere = false } = {},
): Promise<Change[]> {
  const leaseId = randomUUID()
  const files = edits.map(({ path, base, next }) => ({ path, before: hashOf(base), after: hashOf(next) }))
  const branch = purpose.kind === 'apply' ? purpose.branch : null
  inHand.add(leaseId)
  try {
    await context.write(({ db }) => noteWrite(db, leaseId, root, context))
    try {
      await context.gate('gate.lease', { leaseId, files, ...purpose })
      await applyEdits(context.home, root, leaseId, alreadyThere ? [] : edits, branch)
    } catch (error) {
      const failure = { detail: messageOf(error), unheard: error instanceof ServerAway }
      // The first error is the one to report. What can't be settled now is settled when the gate answers again.
      await settleWrite(context, leaseId, failure).catch(() => undefined)
      throw error
    }
    return await settleWrite(context, leaseId, null).catch((cause: unknown) => {
      const what = alreadyThere ? 'The files needed no writing' : 'The files were written'
      const next = context.link
        ? "the team's server could not be told, so no command was run. It is told as soon as it answers again."
        : `that could not be logged, so no command was run. It is logged at the next start. ${messageOf(cause)}`
      throw new FailedAfterWriting('unavailable', `${what}, but ${next}`, { cause })
    })
  } finally {
    inHand.delete(leaseId)
  }
}
