import type { AuditAction } from '../../core/audit/audit-event.ts'

const listOf = (actions: AuditAction[]) => `(${actions.map((action) => `'${action}'`).join(', ')})`

/** Each view's SQL condition. It has a partial index, which serves only a query that spells it the same way. */
export const inView = {
  /** What people did and what came of it, without the steps in between. */
  compact: `action not in ${listOf([
    'model.called',
    'tool.called',
    'check.ran',
    'change.evidence',
    'change.status',
    'apply.started',
    'undo.started',
  ])}`,
  /** The risk engine's steps and the transitions of state. */
  processing: `action in ${listOf([
    'change.proposed',
    'change.revised',
    'change.evidence',
    'change.decided',
    'change.status',
    'change.stale',
    'apply.started',
    'apply.done',
    'apply.failed',
    'undo.started',
    'undo.done',
    'undo.failed',
  ])}`,
}
