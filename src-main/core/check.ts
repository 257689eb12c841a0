import type { z } from 'zod'
import type * as schemas from './evidence-schema.ts'

export const checkKinds = ['test', 'lint', 'typecheck', 'build'] as const
export type CheckKind = (typeof checkKinds)[number]

export type CheckResult = z.infer<typeof schemas.checkResultSchema>
export type TestResult = z.infer<typeof schemas.testResultSchema>
export type LoadError = z.infer<typeof schemas.loadErrorSchema>
export type TestCounts = z.infer<typeof schemas.testCountsSchema>
export type CheckOutcome = CheckResult['outcome']
export type Framework = CheckResult['framework']
export type SandboxKind = CheckResult['sandbox']

/** How a project's checks run. Detected from its files, and editable. */
export interface CheckSettings {
  /** Shell commands. Nothing else is ever run as a check. */
  commands: Partial<Record<CheckKind, string>>
  /** Where the test command writes JUnit XML, relative to the project. */
  junitFile: string | null
  envFiles: string[]
  /** Names of variables passed on from the user's environment. */
  envVariables: string[]
  /** Ports on this computer that checks may reach. */
  ports: number[]
  allowNetwork: boolean
  setUp: string | null
  tearDown: string | null
  /** null: serial as soon as a port is opened. */
  serial: boolean | null
  /** null: follow the measured baseline. */
  timeLimitSeconds: number | null
  /** Paths that the sandbox would hide, and shows read-only. */
  readablePaths: string[]
  /** What one check may use at once. null: the default. */
  memoryLimitMb: number | null
  processLimit: number | null
  diskLimitMb: number | null
  /** For the mutants that follow a verdict. 0 runs none. null: the suite's time or 10 s, whichever is more. */
  mutantSeconds: number | null
}

function countTests({ tests, loadErrors }: Pick<CheckResult, 'tests' | 'loadErrors'>): TestCounts {
  const withStatus = (status: TestResult['status']) => tests.filter((test) => test.status === status).length
  return {
    passed: withStatus('passed'),
    failed: withStatus('failed'),
    skipped: withStatus('skipped'),
    loadErrors: loadErrors.length,
  }
}

export const testCheckOf = (checks: readonly CheckResult[]): CheckResult | undefined =>
  checks.find((check) => check.kind === 'test')

/** The suite never got as far as the code, so its results say nothing about it. */
export const couldNotRun = ({ outcome }: Pick<CheckResult, 'outcome'>): boolean =>
  outcome === 'missing_dependencies' || outcome === 'environment_not_ready' || outcome === 'cancelled'

/** null when there are no per-test results to count. */
export function countsOf(check: CheckResult | null | undefined): TestCounts | null {
  return check && !couldNotRun(check) && check.framework !== 'exit-code' ? countTests(check) : null
}
