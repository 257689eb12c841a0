import { type CheckResult, couldNotRun, testCheckOf, type TestResult } from '../../core/check.ts'
import type { FileEdit } from '../../core/revision.ts'
import { testFileClassifier } from '../../runners/test-files.ts'
import type { CachedCheckRunner, Measurement } from '../cached-check-runner.ts'
import { identify, type Identity, renamed } from '../cases/identity.ts'
import { splitStep } from '../cases/split-step.ts'
import { TestEdits } from '../cases/test-edits.ts'

/** What every stage after the two main runs is given. */
export interface StageInput {
  checks: CachedCheckRunner
  before: Measurement
  after: Measurement
  /** The old code's results, under the ids that the same tests have on the new code. */
  oldResults: CheckResult
  newResults: CheckResult
  /** The old code's results as they were reported. */
  reportedOld: CheckResult
  edits: TestEdits
  identity: Identity
  step: readonly FileEdit[]
}

const namesTests = (check: CheckResult | undefined): check is CheckResult =>
  check !== undefined && !couldNotRun(check) && check.framework !== 'exit-code'

/** null when the two runs can't be compared test by test. */
export function stageInput(
  checks: CachedCheckRunner,
  before: Measurement,
  after: Measurement,
  step: readonly FileEdit[],
): StageInput | null {
  const [reportedOld, newResults] = [testCheckOf(before.checks), testCheckOf(after.checks)]
  if (!namesTests(reportedOld) || !namesTests(newResults) || newResults.outcome === 'timed_out') return null
  const isTestFile = testFileClassifier([reportedOld, newResults])
  const reported = new Set([...reportedOld.tests, ...newResults.tests].map(({ file }) => file))
  const isPageOfExamples = (path: string) => reported.has(path) && /\.(md|rst|txt)$/.test(path)
  const edits = new TestEdits(
    step,
    splitStep(step, (path) => isTestFile(path) || isPageOfExamples(path)),
  )
  const identity = identify(reportedOld, newResults, edits)
  return {
    checks,
    before,
    after,
    reportedOld,
    oldResults: renamed(reportedOld, identity.renames),
    newResults,
    edits,
    identity,
    step,
  }
}

export const passed = (test: TestResult): boolean => test.status === 'passed'
export const failed = (test: TestResult): boolean => test.status === 'failed'
export const idsOf = (tests: readonly TestResult[]): string[] => tests.map(({ id }) => id)
export const byId = (tests: readonly TestResult[]): Map<string, TestResult> =>
  new Map(tests.map((test) => [test.id, test]))

export function withIds({ tests }: CheckResult, ids: Iterable<string>): TestResult[] {
  const wanted = new Set(ids)
  return tests.filter(({ id }) => wanted.has(id))
}

/** What kept a test's file from loading in this run, or null if nothing did. */
export function loadErrorOf({ loadErrors }: CheckResult, { file }: TestResult): string | null {
  const own = loadErrors.filter((error) => error.file === file)
  const errors = own.length > 0 ? own : loadErrors
  return errors.length > 0 ? errors.map(({ message }) => message).join('\n') : null
}

/** Every test passes, and what fails is another step of the test command, such as a formatter. */
export const onlyStepsFail = ({ tests, loadErrors, failedSteps }: CheckResult): boolean =>
  failedSteps !== undefined && loadErrors.length === 0 && tests.some(passed) && !tests.some(failed)
