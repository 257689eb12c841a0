import type { CheckKind } from '../core/check.ts'
import type { Job, MutantsProgress } from '../core/job.ts'
import type { WorkStatus } from '../core/project.ts'
import type { Activity, Run } from '../core/run.ts'

/** `here` says that this process runs it. */
export type ListedJob = Job & { here: boolean }

export type ServiceEvent =
  /** The audit log grew, in this process or another. Every state change does that, so read again. */
  | { type: 'changed' }
  /** All that is going on, in every process. Only a follower hears it. */
  | { type: 'jobs'; jobs: ListedJob[] }
  | { type: 'run'; run: Run }
  | { type: 'activity'; projectPath: string; runId: string; index: number; activity: Activity }
  /** `work.prove` has read the folder, and is about to run the checks. */
  | { type: 'work'; projectPath: string; status: WorkStatus }
  /** A check outside a run has begun, or has finished another test. `total` is from an earlier run. */
  | {
      type: 'progress'
      projectPath: string
      progress: { kind: CheckKind; purpose: string; done: number; total: number | null }
    }
  /** A check outside a run has ended, or its result was known. */
  | { type: 'check'; projectPath: string; activity: Omit<Activity, 'at'> }
  /** They were queued, have moved on, or have ended. */
  | { type: 'mutants'; projectPath: string; progress: MutantsProgress; running: boolean }
  /** Raw pty output of a check, an install or an applied change's command. */
  | { type: 'terminal'; projectPath: string; data: string }
