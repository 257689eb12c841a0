// The changed lines that no passing test ran.
import { type CheckResult, couldNotRun, testCheckOf, type TestResult } from '../../core/check.ts'
import type { Verdict } from '../../core/evidence.ts'
import { firstFew } from '../../core/words.ts'
import { testFileClassifier } from '../../runners/test-files.ts'
import { type CachedCheckRunner, filesOf, type Measurement, type Selection } from '../cached-check-runner.ts'
import type { LineCoverage } from '../coverage/line-coverage.ts'
import type { ChangedFile } from '../coverage/request.ts'
import { failed, passed } from './stage.ts'

type Coverage = NonNullable<Verdict['coverage']>

const MOST_NAMED = 5
const CASES_AT_ONCE = 100
const MOST_REPEATS = 6

/** Each line, with what is asked of it: null when the file need only load. */
const questionsOf = ({ lines, loaded }: ChangedFile) =>
  new Map<number, number | null>([
    ...loaded.map((line) => [line, null] as const),
    ...lines.map((line) => [line, line] as const),
  ])

const suspectsOf = (file: ChangedFile, seen: LineCoverage) =>
  [...questionsOf(file).values()].flatMap((line) => seen.suspects(file.path, line))

/** Whole files where all their tests pass, and then single tests. A failing test's subtests would bring it along. */
function selectionsOf(suspects: TestResult[], tests: CheckResult): Selection[] {
  const failing = tests.tests.filter(failed)
  const spoilt = new Set(failing.map(({ file }) => file))
  const testFiles = filesOf(suspects.filter(({ file }) => !spoilt.has(file)))
  const single = suspects.filter(
    ({ id, file }) => spoilt.has(file) && !failing.some((other) => id.startsWith(`${other.id}/`)),
  )
  const batches = Map.groupBy(single, (_, index) => Math.floor(index / CASES_AT_ONCE)).values()
  return [
    ...(testFiles.length > 0 ? [{ testFiles, changedFiles: [] }] : []),
    ...batches.map((cases) => ({ testFiles: [], changedFiles: [], cases })),
  ]
}

/** Where lines ran only in stretches that also held a failing test, the passing tests of those run again. */
async function tellApart(
  checks: CachedCheckRunner,
  after: Measurement,
  seen: LineCoverage,
  files: ChangedFile[],
) {
  const suspects = () => [...new Set(files.flatMap((file) => suspectsOf(file, seen)))]
  if (seen.wasRepeated) return
  for (const only of selectionsOf(suspects(), testCheckOf(after.checks)!).slice(0, MOST_REPEATS))
    if (suspects().length > 0) await checks.addCoverage(after, seen, only)
}

/** Why lines of this file that were not seen to run may have run, or null. */
async function doubtAbout(path: string, checks: CachedCheckRunner, tests: CheckResult, seen: LineCoverage) {
  const file = seen.fileOf(path)
  if (!file) return "The coverage of such a file can't be measured under this test command."
  if (file.doubt) return file.doubt
  if (seen.isEmpty && tests.framework === 'exit-code')
    return 'The test command runs nothing that can be measured.'
  const watched = seen.watched()
  const unwatched = filesOf(tests.tests.filter((test) => passed(test) && !watched.has(test.id)))
  if (unwatched.length === 0) return null
  const reaching = await checks.setup.runner.testsReaching(checks.setup.workspace, [path])
  const missing = unwatched.filter((test) => reaching.get(path)?.includes(test) && !/[.-]test-d\./.test(test))
  return missing.length > 0 ? `The run of ${firstFew(missing)} gave no coverage.` : null
}

/** Joins lines that follow each other and have the same `key`. */
function rangesOf<T extends { line: number }>(lines: T[], key: (line: T) => string = () => '') {
  const ranges: { first: T; from: number; to: number }[] = []
  for (const each of lines.toSorted((a, b) => a.line - b.line)) {
    const last = ranges.at(-1)
    if (last?.to === each.line - 1 && key(last.first) === key(each)) last.to++
    else ranges.push({ first: each, from: each.line, to: each.line })
  }
  return ranges
}

function linesOf(file: ChangedFile, seen: LineCoverage) {
  const { path, unseen } = file
  const asked = [...questionsOf(file)].filter(([line]) => !unseen.includes(line))
  const { true: run = [], false: notRun = [] } = Object.groupBy(
    asked,
    ([, line]) => `${seen.isRun(path, line)}`,
  )
  return {
    notRun: [...new Set([...unseen, ...notRun.map(([line]) => line)])].map((line) => ({ line })),
    run: run.map(([line, question]) => {
      const { tests, files } = seen.runnersOf(path, question)
      return { line, tests: [...tests.map(({ id }) => id), ...files].slice(0, MOST_NAMED) }
    }),
  }
}

/** `mayRepeat` is false once the change is known to fail. */
export async function coverageStage(
  checks: CachedCheckRunner,
  after: Measurement,
  changed: ChangedFile[],
  mayRepeat: boolean,
): Promise<Pick<Verdict, 'coverage' | 'unmeasured'>> {
  const tests = testCheckOf(after.checks)
  const isTest = testFileClassifier(tests ? [tests] : [])
  const files = changed.filter(({ path }) => !isTest(path)).sort((a, b) => (a.path < b.path ? -1 : 1))
  const ended = tests && !couldNotRun(tests) && tests.outcome !== 'timed_out'
  const seen = ended ? after.coverage : undefined
  if (seen && mayRepeat) await tellApart(checks, after, seen, files)
  const whyNotMeasured = ended
    ? 'A test fails while coverage is measured, and passes otherwise.'
    : 'The tests did not run to their end.'
  const coverage: Coverage = { changed: 0, run: 0, notRun: [], runBy: [] }
  const unmeasured: Verdict['unmeasured'] = []
  for (const file of files) {
    const { path, problem } = file
    if (problem || !seen || !tests) {
      unmeasured.push({ path, reason: problem ?? whyNotMeasured })
      continue
    }
    const { run, notRun } = linesOf(file, seen)
    if (!mayRepeat && suspectsOf(file, seen).length > 0) {
      unmeasured.push({
        path,
        reason: "Its lines ran, but the runner can't tell failing tests from passing ones.",
      })
      continue
    }
    if (notRun.length > 0) await checks.show(after)
    const reason = notRun.length > file.unseen.length && (await doubtAbout(path, checks, tests, seen))
    if (reason) {
      seen.unsure.add(path)
      unmeasured.push({ path, reason })
      continue
    }
    coverage.changed += run.length + notRun.length
    coverage.run += run.length
    coverage.notRun.push(...rangesOf(notRun).map(({ from, to }) => ({ path, from, to })))
    const byTests = rangesOf(run, (line) => line.tests.join('\n'))
    coverage.runBy.push(...byTests.map(({ first, from, to }) => ({ path, from, to, tests: first.tests })))
  }
  return { coverage: unmeasured.length > 0 && coverage.changed === 0 ? null : coverage, unmeasured }
}
