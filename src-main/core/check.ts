export const checkKinds = ['test', 'lint', 'typecheck', 'build'] as const
export type CheckKind = (typeof checkKinds)[number]

/** `exit-code` means that the command gave no per-test results. */
export type Framework =
  | 'node:test'
  | 'vitest'
  | 'jest'
  | 'mocha'
  | 'tap'
  | 'pytest'
  | 'go'
  | 'cargo'
  | 'junit'
  | 'exit-code'

export type SandboxKind = 'bubblewrap' | 'seatbelt' | 'none'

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
}

export interface TestResult {
  /** Unique within a run, and the same in every run and workspace. */
  id: string
  name: string
  /** Relative to the project, where the runner says. */
  file: string | null
  status: 'passed' | 'failed' | 'skipped'
  /** For a failure: the assertion's message and its stack. */
  message?: string
}

/** A file or package that failed as a whole, which is not a test result. `file` is null for the whole suite. */
export interface LoadError {
  file: string | null
  message: string
}

export type CheckOutcome =
  | 'passed'
  | 'failed'
  | 'timed_out'
  | 'cancelled'
  | 'missing_dependencies'
  | 'environment_not_ready'

export interface CheckResult {
  kind: CheckKind
  command: string
  framework: Framework
  outcome: CheckOutcome
  /** For any outcome but `passed` and `failed`: the cause and the next step. */
  problem: string | null
  exitCode: number | null
  durationMs: number
  sandbox: SandboxKind
  /** Only some of the tests were asked for. */
  partial: boolean
  tests: TestResult[]
  loadErrors: LoadError[]
  /** Without terminal escapes, and cut in the middle when long. */
  output: string
}

export interface TestCounts {
  passed: number
  failed: number
  skipped: number
  loadErrors: number
}

export function countTests({ tests, loadErrors }: Pick<CheckResult, 'tests' | 'loadErrors'>): TestCounts {
  const withStatus = (status: TestResult['status']) => tests.filter((test) => test.status === status).length
  return {
    passed: withStatus('passed'),
    failed: withStatus('failed'),
    skipped: withStatus('skipped'),
    loadErrors: loadErrors.length,
  }
}
