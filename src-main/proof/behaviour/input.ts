import type { CheckResult } from '../../core/check.ts'
import type { FileEdit } from '../../core/revision.ts'
import type { CachedCheckRunner } from '../cached-check-runner.ts'
import type { LineCoverage } from '../coverage/line-coverage.ts'

type Edits = readonly FileEdit[]

export interface BehaviourInput {
  checks: CachedCheckRunner
  /** The stacks of edits that give the old and the new code. */
  under: Edits
  top: Edits
  /** The results of a whole run of either, which say what files hold tests. */
  results: readonly CheckResult[]
  /** The new code's, if it was measured. It spares running tests that reach nothing. */
  coverage?: LineCoverage | undefined
  /** Aborted when the time is up. What was confirmed by then is the result. */
  signal: AbortSignal
  /** When that will be, by `performance.now()`. */
  deadline: number
  /** Multiplies the number of inputs. */
  depth?: number | undefined
  /** false: differences are counted, and shown as they were found. */
  shrinks?: boolean | undefined
}
