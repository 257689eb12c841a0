import type { CheckResult, TestResult } from '../core/check.ts'
import { failed, idsOf, passed } from './stages/stage.ts'

export interface Context {
  flaky: ReadonlySet<string>
  /** The tests that the edits bring. They had no earlier result, and no earlier failure hid them. */
  newTests?: ReadonlySet<string>
}

/** Tests are named by id. */
export interface Comparison {
  fixed: string[]
  regressed: string[]
  stillFailing: string[]
  /** Those of `stillFailing` that a load error had kept from running. */
  uncovered: string[]
  vanished: string[]
  /** Files, or the command, that now fail outside any test. */
  newlyBroken: (string | null)[]
}

export const nothingCompared: Comparison = {
  fixed: [],
  regressed: [],
  stillFailing: [],
  uncovered: [],
  vanished: [],
  newlyBroken: [],
}

/** null stands for the whole suite. */
type TestFile = string | null

const overlap = (a: TestFile, b: TestFile) => a === null || b === null || a === b
const testsIn = (check: CheckResult, file: TestFile) => check.tests.filter((test) => overlap(test.file, file))
const statusesOf = (check: CheckResult) => new Map(check.tests.map((test) => [test.id, test.status]))

/** The files that failed as a whole. */
function brokenFiles(check: CheckResult): Set<TestFile> {
  const files = new Set(check.loadErrors.map((error) => error.file))
  return check.outcome === 'timed_out' ? files.add(null) : files
}

const runsAndPasses = (check: CheckResult, file: TestFile) =>
  !brokenFiles(check)
    .values()
    .some((broken) => overlap(broken, file)) && !testsIn(check, file).some(failed)

/** Tests that failed and now pass, and those that a load error hid once their whole file runs and passes. */
export function fixedBetween(before: CheckResult, after: CheckResult): Set<string> {
  const earlier = statusesOf(before)
  const hadFailed = after.tests.filter((test) => earlier.get(test.id) === 'failed')
  const wereHidden = [...brokenFiles(before)]
    .filter((file) => runsAndPasses(after, file))
    .flatMap((file) => testsIn(after, file).filter((test) => !earlier.has(test.id)))
  return new Set(idsOf([...hadFailed, ...wereHidden].filter(passed)))
}

export function compareTests(
  before: CheckResult,
  after: CheckResult,
  { flaky, newTests }: Context,
): Comparison {
  const earlier = statusesOf(before)
  const later = statusesOf(after)
  const wasBroken = brokenFiles(before)
  const isBroken = brokenFiles(after)
  const hadLoadError = (file: TestFile) => wasBroken.has(file) || wasBroken.has(null)
  const filesWithFailures = new Set(before.tests.filter(failed).map((test) => test.file))
  // A failure can hide the tests after it, so one that first appears beside an old failure is not new.
  const failedBefore = ({ id, file }: TestResult) =>
    earlier.has(id)
      ? earlier.get(id) === 'failed'
      : !newTests?.has(id) && (hadLoadError(file) || filesWithFailures.has(file))
  const steady = (ids: string[]) => ids.filter((id) => !flaky.has(id))
  const failing = after.tests.filter(failed)
  const ranBefore = before.tests.filter((test) => test.status !== 'skipped')
  const wentSilent = [...wasBroken].filter((file) => !isBroken.has(file) && testsIn(after, file).length === 0)
  const newlyBroken = [...isBroken].filter((file) => !hadLoadError(file))
  return {
    fixed: steady([...fixedBetween(before, after)].filter((id) => !newTests?.has(id))),
    regressed: steady(idsOf(failing.filter((test) => !failedBefore(test)))),
    stillFailing: steady(idsOf(failing.filter(failedBefore))),
    uncovered: steady(
      idsOf(failing.filter(({ id, file }) => !earlier.has(id) && !newTests?.has(id) && hadLoadError(file))),
    ),
    vanished: [
      ...steady(idsOf(ranBefore.filter((test) => (later.get(test.id) ?? 'skipped') === 'skipped'))),
      ...(before.framework === 'exit-code' ? [] : wentSilent.map((file) => file ?? 'the whole suite')),
    ],
    newlyBroken: after.outcome === 'timed_out' ? [] : newlyBroken,
  }
}

/** The part of a full run that a partial one can be compared with. */
export function narrowTo(full: CheckResult, partial: CheckResult, askedFor: readonly string[]): CheckResult {
  const files = new Set([
    ...askedFor,
    ...[...partial.tests, ...partial.loadErrors].map((entry) => entry.file),
  ])
  const within = (entry: { file: string | null }) => files.has(entry.file)
  return { ...full, tests: full.tests.filter(within), loadErrors: full.loadErrors.filter(within) }
}
