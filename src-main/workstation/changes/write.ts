import { randomUUID } from 'node:crypto'
import type { Evidence } from '../../core/evidence.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { type FileEdit, hashOf } from '../../core/revision.ts'
import { applyEdits } from '../../project/apply.ts'
import { noteWrite } from '../../store/workstation/writes.ts'
import type { WorkstationContext } from '../context.ts'
import { settleWrite } from '../recovery.ts'

type Purpose =
  | {
      kind: 'apply'
      changes: { id: string; digest: string }[]
      policyVersion: number
      evidence: Evidence | null
    }
  | { kind: 'undo'; applyId: string }

/**
 * The only place that writes to a user's folder: under the gate's lease, and through the journal.
 * Edits that are `alreadyThere` are logged and leave the journal empty, so an undo has nothing to take back.
 */
export async function writeUnderLease(
  context: WorkstationContext,
  root: string,
  edits: FileEdit[],
  purpose: Purpose,
  { alreadyThere = false } = {},
) {
  const leaseId = randomUUID()
  const files = edits.map(({ path, base, next }) => ({ path, before: hashOf(base), after: hashOf(next) }))
  await context.write(({ db }) => noteWrite(db, leaseId, root, context))
  try {
    await context.gate('gate.lease', { leaseId, files, ...purpose })
    await applyEdits(context.home, root, leaseId, alreadyThere ? [] : edits)
  } catch (error) {
    // The first error is the one to report. What can't be settled now is settled at the next start.
    await settleWrite(context, leaseId, messageOf(error)).catch(() => undefined)
    throw error
  }
  await settleWrite(context, leaseId, null).catch((cause: unknown) => {
    if (!context.link || !(cause instanceof Refusal)) throw cause
    throw new Refusal(
      'unavailable',
      "The files were written, but the team's server could not be told, so no command was run. It is told as soon as it answers again.",
      { cause },
    )
  })
}
