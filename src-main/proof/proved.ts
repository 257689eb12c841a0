import type { Verdict } from '../core/evidence.ts'
import type { CachedCheckRunner, Measurement } from './cached-check-runner.ts'

/** What a verdict rests on. The runs that follow it start from this, in its own session or in a later one. */
export interface Proved {
  before: Measurement
  after: Measurement
  verdict: Verdict
}

/** What it lacks stays as the verdict has it, and its shortcuts are added to the verdict's. */
export type FollowUp = Partial<Pick<Verdict, 'mutants' | 'culprit' | 'behaviour' | 'shortcuts'>>

export interface FollowUpInput extends Proved {
  checks: CachedCheckRunner
  /** Aborted when the time is up or the work is cancelled. What was found by then is the result. */
  signal: AbortSignal
  /** False once no further run should begin. */
  hasTime: () => boolean
  onProgress: (done: number, total: number | null) => void
}
