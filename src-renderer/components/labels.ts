import type { Role } from '../../src-main/core/actor.ts'
import type { Change, Engine, Status } from '../../src-main/core/change.ts'
import type { Mode } from '../../src-main/core/decisions/decision.ts'
import type { Proof } from '../../src-main/core/evidence.ts'
import type { Severity } from '../../src-main/core/finding.ts'
import type { RunEnd } from '../../src-main/core/run.ts'

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'sign' | 'bad'

/** Spread one into a Badge or a Stamp. */
export interface Label {
  label: string
  tone: Tone
}

export const modeLabels: Record<Mode, Label> = {
  auto_approved: { label: 'Auto-approved', tone: 'good' },
  warning: { label: 'Warning', tone: 'warn' },
  approval_required: { label: 'Approval required', tone: 'sign' },
  blocked: { label: 'Blocked', tone: 'bad' },
}

export const statusLabels: Record<Status, Label> = {
  pending: { label: 'Pending', tone: 'sign' },
  approved: { label: 'Approved', tone: 'accent' },
  changes_requested: { label: 'Changes requested', tone: 'warn' },
  blocked: { label: 'Blocked', tone: 'bad' },
  rejected: { label: 'Rejected', tone: 'bad' },
  skipped: { label: 'Skipped', tone: 'neutral' },
  applied: { label: 'Applied', tone: 'good' },
  undone: { label: 'Undone', tone: 'neutral' },
}

export const proofLabels: Record<Proof, Label> = {
  proven: { label: 'Proven', tone: 'good' },
  passing: { label: 'Passing', tone: 'neutral' },
  untested: { label: 'Untested', tone: 'warn' },
  failing: { label: 'Failing', tone: 'bad' },
}

export const severityLabels: Record<Severity, Label> = {
  critical: { label: 'Critical', tone: 'bad' },
  high: { label: 'High', tone: 'bad' },
  medium: { label: 'Medium', tone: 'warn' },
  low: { label: 'Low', tone: 'neutral' },
}

export const runEndLabels: Record<RunEnd, Label> = {
  done: { label: 'Done', tone: 'good' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
  over_budget: { label: 'Over budget', tone: 'warn' },
  stuck: { label: 'Stuck', tone: 'warn' },
  failed: { label: 'Failed', tone: 'bad' },
}

export const roleNames: Record<Role, string> = {
  viewer: 'Viewer',
  developer: 'Developer',
  lead: 'Lead reviewer',
  admin: 'Admin',
  agent: 'Agent',
}

const engineNames: Record<Engine, string> = {
  agent: 'Agent',
  lint: 'Lint fix',
  repair: 'Found by search',
  outside: 'Patch',
}

/** Where a change came from. */
export const originOf = ({ author, work }: Pick<Change, 'author' | 'work'>): string =>
  work ? 'Work in place' : engineNames[author.engine]
