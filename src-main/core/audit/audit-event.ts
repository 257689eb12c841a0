import type { Door, Role } from '../actor.ts'

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json | undefined }

/** What happens on a workstation, which reports it to the log. Every other action is the gate's own. */
export const reportedActions = [
  'project.trusted',
  'project.untrusted',
  'project.checks_edited',
  'project.installed',
  'hook.installed',
  'hook.removed',
  'commit.made',
  'run.started',
  'run.ended',
  'agent.started',
  'agent.answered',
  'model.called',
  'tool.called',
  'check.ran',
  'command.ran',
  'finding.dismissed',
  'finding.restored',
  'settings.edited',
  'export.made',
  'secret.revealed',
  'action.refused',
] as const

export const auditActions = [
  ...reportedActions,
  'change.proposed',
  'change.revised',
  'change.evidence',
  'change.decided',
  'change.approved',
  'change.rejected',
  'change.changes_requested',
  'change.skipped',
  'change.stale',
  'change.status',
  'change.signed',
  'apply.started',
  'apply.done',
  'apply.failed',
  'undo.started',
  'undo.done',
  'undo.failed',
  'policy.edited',
  'incident.on',
  'incident.off',
  'actor.switched',
  'actor.added',
  'actor.edited',
  'actor.removed',
  'token.created',
  'token.revoked',
  'plan.requested',
  'plan.made',
  'store.reset',
  'store.loss_accepted',
] as const
export type AuditAction = (typeof auditActions)[number]

export interface NewEvent {
  action: AuditAction
  /** One line for a person. */
  summary: string
  projectId?: string | null
  changeId?: string | null
  runId?: string | null
  /** Never a secret, a file's content or a prompt. */
  data?: Record<string, Json | undefined>
}

export interface AuditEvent extends Required<NewEvent> {
  /** Counts from 1. */
  seq: number
  at: string
  actor: string
  role: Role
  identity: 'demo' | 'real'
  door: Door
  previous: string
  hash: string
}

export const auditViews = ['full', 'compact', 'processing'] as const

/** An event must meet every part that is given. */
export interface AuditFilter {
  projectId?: string
  actor?: string
  action?: AuditAction
  changeId?: string
  runId?: string
  /** ISO times in UTC, both inclusive. */
  from?: string
  to?: string
  /** Words, or the beginnings of words. */
  search?: string
  view?: (typeof auditViews)[number]
}
