import type { TestResult } from '../../core/check.ts'
import type { Verdict } from '../../core/evidence.ts'
import type { FileEdit } from '../../core/revision.ts'
import type { CachedCheckRunner, Measurement } from '../cached-check-runner.ts'
import type { TestEdits } from '../cases/test-edits.ts'

/** What is known of a step once its tests have been compared. */
export interface Proving {
  checks: CachedCheckRunner
  before: Measurement
  after: Measurement
  step: readonly FileEdit[]
  /** The verdict, had there been no shortcut. */
  verdict: Verdict
  /** undefined when the runs name no tests. */
  edits: TestEdits | undefined
  /** New tests that can't run on the old code, and caught no mutant of the new. */
  unconvincing: string[]
  /** The results of `verdict.fixed`. */
  fixed: TestResult[]
}
