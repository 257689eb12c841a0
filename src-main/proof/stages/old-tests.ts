// The new code under the old tests: did behaviour that was pinned change?
import { type CheckResult, couldNotRun, testCheckOf, type TestResult } from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import { languageOf } from '../../languages/tokens.ts'
import { runners } from '../../runners/registry.ts'
import { filesOf, type Selection } from '../cached-check-runner.ts'
import { alignedTo, renamed } from '../cases/identity.ts'
import { missesOneOf, namesOnlyIn } from '../cases/names.ts'
import { comesFrom, stemOf } from '../cases/ownership.ts'
import { type Comparison, fixedBetween } from '../compare-tests.ts'
import { byId, failed, idsOf, loadErrorOf, passed, type StageInput, withIds } from './stage.ts'

/** Up to this, the whole suite runs, which also catches a new test that leaves a stub behind for others. */
const CHEAP_SUITE_MS = 3000

export interface OldTestsFindings {
  /** The old tests gave results, or there was no need for any. */
  measured: boolean
  /** The fixes that hold without the step's edits to tests. */
  fixed: string[]
  /** Tests that pass now, and whose old form does not. */
  failingAsTheyWere: string[]
  retired: string[]
}

function isolatesFiles(framework: string, paths: string[]): boolean {
  const runner = runners.find(({ id }) => id === framework)
  return (
    runner?.isolatesFiles === true && paths.every((path) => !languageOf(path) || runner.sources?.test(path))
  )
}

/** undefined: every test. null: none, since no edit can reach an old test. */
function selectionFor(input: StageInput, { fixed, vanished }: Comparison): Selection | null {
  const { edits, reportedOld, oldResults } = input
  // Only the type check reads these, so they can't reach a test that runs.
  const holdsTypeTests = (path: string) =>
    /(^|\/)typing\/.*\.py$|\.test-d\.[cm]?ts$/.test(path) &&
    !reportedOld.tests.some(({ file }) => file === path)
  const paths = edits.split.testFiles.map(({ path }) => path).filter((path) => !holdsTypeTests(path))
  const reachesAll =
    edits.changedSettings.length > 0 ||
    (!isolatesFiles(reportedOld.framework, paths) &&
      (reportedOld.durationMs < CHEAP_SUITE_MS || paths.some((path) => edits.actsUnasked(path))))
  if (reachesAll) return undefined
  const support = edits.support
    .filter(({ base, path }) => paths.includes(path) && (base !== null || path.includes('__mocks__/')))
    .map(({ path }) => path)
  const isNamedAfter = (file: string | null, path: string) =>
    /snap/.test(path) && stemOf(file ?? '') === stemOf(path)
  const inEdited = reportedOld.tests.filter((test) =>
    paths.some((path) => comesFrom(test, path) || isNamedAfter(test.file, path)),
  )
  const decisive = withIds(oldResults, [...fixed, ...vanished])
  const hidden = fixed.length > 0 ? reportedOld.loadErrors : []
  const entries = [...inEdited, ...decisive, ...hidden]
  if (entries.some(({ file }) => file === null)) return undefined
  const testFiles = filesOf(entries)
  const changedFiles = support.filter((path) => !testFiles.some((file) => isNamedAfter(file, path)))
  return testFiles.length + changedFiles.length > 0 ? { testFiles, changedFiles } : null
}

async function runOldTests(input: StageInput, edits: StageInput['step'], purpose: string, only: Selection) {
  const run = testCheckOf((await input.checks.tests(edits, purpose, only)).checks)!
  return renamed(alignedTo(input.reportedOld, run), input.identity.renames)
}

/** When one test stops its whole file or package from loading, only those that had to be edited are named. */
function unloadable({ edits, oldResults, newResults }: StageInput, run: CheckResult): TestResult[] {
  const [ran, had] = [byId(run.tests), byId(oldResults.tests)]
  const broken = run.loadErrors.filter(
    ({ file }) => !oldResults.loadErrors.some((error) => error.file === file),
  )
  if (broken.length === 0) return []
  const missing = newResults.tests.filter((test) => passed(test) && had.has(test.id) && !ran.has(test.id))
  const inBrokenFile = missing.filter((test) =>
    edits.split.testFiles.some(({ path }) => comesFrom(test, path)),
  )
  const edited = inBrokenFile.filter((test) => (edits.pairOf(test, 'after')?.change ?? 'none') !== 'none')
  const sameFile = missing.filter((test) => broken.some(({ file }) => file === null || file === test.file))
  return edited.length > 0 ? edited : sameFile
}

/** A vanished test whose old form no longer works, because it uses something that the step deletes. */
function retiredAmong({ edits, oldResults }: StageInput, vanished: string[], run: CheckResult): string[] {
  const deleted = namesOnlyIn('base', edits.split.code)
  const ran = byId(run.tests)
  const isRetired = (test: TestResult) => {
    const [result, pair] = [ran.get(test.id), edits.pairOf(test, 'before')]
    if ((result && !failed(result)) || (pair && pair.after && pair.change === 'none')) return false
    if (pair?.before && !pair.before.uses.isDisjointFrom(deleted)) return true
    const wholeFileWent = edits.split.testFiles.some(
      ({ path, next }) => next === null && comesFrom(test, path),
    )
    return missesOneOf(result?.message ?? (wholeFileWent ? loadErrorOf(run, test) : null) ?? '', deleted)
  }
  return idsOf(withIds(oldResults, vanished).filter(isRetired))
}

export async function oldTestsStage(input: StageInput, comparison: Comparison): Promise<OldTestsFindings> {
  const { before, edits, oldResults, newResults } = input
  const { code, tests } = edits.split
  const only = tests.length > 0 && code.length > 0 ? selectionFor(input, comparison) : null
  let run = code.length === 0 ? oldResults : newResults
  if (only !== null)
    run = await runOldTests(input, withStep(before.edits, code), 'old tests on the new code', only)
  const measured = !couldNotRun(run) && run.outcome !== 'timed_out'
  // An expected failure that now passes may be reported as failing.
  const wasSkipped = new Set(idsOf(oldResults.tests.filter(({ status }) => status === 'skipped')))
  const passesNow = new Set(idsOf(newResults.tests.filter(passed))).difference(wasSkipped)
  let failing =
    only === null && code.length > 0 ? [] : run.tests.filter((test) => failed(test) && passesNow.has(test.id))

  // A test may fail only because it ran without the others, which the old code then shows too.
  const passedBefore = new Set(idsOf(oldResults.tests.filter(passed)))
  const isUnedited = (test: TestResult) =>
    passedBefore.has(test.id) && (edits.pairOf(test, 'after')?.change ?? 'none') === 'none'
  if (only && failing.some(isUnedited)) {
    const control = await runOldTests(input, before.edits, 'the same old tests on the old code', only)
    const failsAnyway = new Set(idsOf(control.tests.filter(failed)))
    failing = failing.filter(({ id }) => !passedBefore.has(id) || !failsAnyway.has(id))
  }
  const holds = fixedBetween(oldResults, run)
  return {
    measured,
    fixed: comparison.fixed.filter((id) => holds.has(id)),
    failingAsTheyWere: idsOf([...failing, ...(only === null ? [] : unloadable(input, run))]),
    retired: code.length > 0 ? retiredAmong(input, comparison.vanished, run) : [],
  }
}
