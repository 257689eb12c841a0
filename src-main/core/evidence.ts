import type { CheckResult, TestCounts } from './check.ts'

export const proofs = ['failing', 'untested', 'proven', 'passing'] as const
export type Proof = (typeof proofs)[number]

/** What the checks say about some edits, against the same checks without them. Tests are named by id. */
export interface Verdict {
  proof: Proof
  /** Why the proof is what it is, in plain words. */
  reasons: string[]
  fixed: string[]
  regressed: string[]
  /** Gone from the results, or newly skipped. */
  vanished: string[]
  stillFailing: string[]
  flaky: string[]
  /** Only an exit code was available. */
  coarse: boolean
  before: TestCounts | null
  after: TestCounts | null
}

export interface Evidence {
  digest: string
  /** The hash of the tree that the checks ran on, edits included. */
  treeHash: string
  /**
   * `provisional`: only the failing and related tests ran. `batch`: those ran on this change alone, and the
   * full suite on all of its run's changes together.
   */
  scope: 'full' | 'provisional' | 'batch'
  verdict: Verdict
  checks: CheckResult[]
}

export type CheckSummary = Omit<CheckResult, 'tests' | 'loadErrors' | 'output'>

/** Evidence without its bulk, and with who vouches for it. */
export interface EvidenceSummary extends Omit<Evidence, 'checks'> {
  checks: CheckSummary[]
  reportedBy: string
  reportedByAgent: boolean
  at: string
}
