import { isOpen } from '../../core/approvals/change-state.ts'
import type { Change } from '../../core/change.ts'
import type { Run } from '../../core/run.ts'

/** The run without the changes that were skipped while it ran. One that a person skips later is still its work. */
export function withoutWithdrawn(run: Run): Run {
  const withdrawn = ({ status, updatedAt }: Change) =>
    status === 'skipped' && (run.endedAt === null || updatedAt <= run.endedAt)
  return { ...run, changes: run.changes.filter((change) => !withdrawn(change)) }
}

/** It is applied, or still may be. */
export const stands = (change: Change): boolean => isOpen(change) || change.status === 'applied'
