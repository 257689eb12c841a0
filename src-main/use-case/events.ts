import type { Activity, Run } from '../core/run.ts'

export type ServiceEvent =
  /** The audit log grew, in this process or another. Every state change does that, so read again. */
  | { type: 'changed' }
  | { type: 'run'; run: Run }
  | { type: 'activity'; runId: string; activity: Activity }
  /** Raw pty output of a check, an install or an applied change's command. */
  | { type: 'terminal'; projectPath: string; data: string }
