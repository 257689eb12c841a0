// Sorts the tests that a step touches into added, rewritten, moved and retired, and finds which prove it.
import type { TestResult } from '../../core/check.ts'
import type { TestRewrite, Verdict } from '../../core/evidence.ts'
import { languageOf } from '../../languages/tokens.ts'
import { touchedTests } from '../../runners/test-files.ts'
import { comesFrom } from '../cases/ownership.ts'
import { rewriteDiff } from '../cases/rewrite-diff.ts'
import { sourceLinesOf } from '../cases/test-edits.ts'
import type { Comparison } from '../compare-tests.ts'
import { type NewTestsFindings, newTestsStage } from './new-tests.ts'
import { oldTestsStage } from './old-tests.ts'
import { byId, idsOf, passed, type StageInput, withIds } from './stage.ts'

const MOST_DIFFS = 50

export type CaseFindings = Pick<
  Verdict,
  'fixed' | 'added' | 'rewritten' | 'rewrites' | 'moved' | 'retired' | 'harmlessTestEdits'
> & {
  /** Added tests that can't run on the old code, and caught no mutant of the new. */
  unconvincing: string[]
}

/** The results that the step's own tests bring, unlike those that a crash or a load error had hidden. */
export function newTestsOf({ edits, oldResults, newResults }: StageInput): TestResult[] {
  const had = byId(oldResults.tests.filter(({ status }) => status !== 'skipped'))
  const wasHidden = ({ file }: TestResult) =>
    oldResults.loadErrors.some((error) => error.file === null || error.file === file)
  return newResults.tests.filter((test) => {
    if (had.has(test.id) || test.status === 'skipped') return false
    const change = edits.pairOf(test, 'after')?.change
    if (change && change !== 'none') return true
    const isInNewFile = edits.split.testFiles.some(({ path, base }) => base === null && path === test.file)
    return isInNewFile || (edits.split.tests.length > 0 && !wasHidden(test))
  })
}

function rewritesOf(input: StageInput, failingAsTheyWere: string[]): Map<string, TestRewrite['why']> {
  const { edits, oldResults, newResults, checks } = input
  const had = byId(oldResults.tests)
  const isBent = (test: TestResult) => {
    const [pair, old] = [edits.pairOf(test, 'after'), had.get(test.id)]
    if (!old || old.status === 'skipped' || test.status === 'skipped') return false
    // An example in documentation can't be run in its old form, so any edit to a failing one may be what passes it.
    const editedWhileFailing =
      pair?.after?.isDoctest && pair.change !== 'none' && !passed(old) && passed(test)
    return pair?.change === 'weakened' || editedWhileFailing
  }
  return new Map([
    ...newResults.tests.filter(isBent).map(({ id }) => [id, 'expectation-changed'] as const),
    ...failingAsTheyWere.filter((id) => !checks.flaky.has(id)).map((id) => [id, 'old-form-fails'] as const),
  ])
}

/** Old tests that may check more than they did: their own text grew, or that of something which they read. */
function grownTests({ edits, oldResults, newResults }: StageInput): TestResult[] {
  const hadPassed = byId(oldResults.tests.filter(passed))
  const weakened = edits.weakenedFiles
  const unread = edits.support.filter(({ path }) => !weakened.has(path))
  return newResults.tests.filter((test) => {
    const change = hadPassed.has(test.id) && edits.pairOf(test, 'after')?.change
    if (change) return change === 'gained' || change === 'edited'
    return change === undefined && unread.some(({ path }) => path === test.file)
  })
}

/** Rows added to a fixture or a helper show in no case's own text, so any old test that may read them is tried. */
async function readersOfNewRows({
  checks,
  edits,
  oldResults,
  newResults,
}: StageInput): Promise<TestResult[]> {
  const grown = edits.support.map(({ path }) => path).filter((path) => !path.includes('snap'))
  if (grown.length === 0 || edits.weakenedFiles.size > 0) return []
  const old = withIds(newResults, idsOf(oldResults.tests.filter(passed)))
  if (!grown.every(languageOf)) return old
  const { runner, workspace } = checks.setup
  const files = new Set([...(await runner.testsReaching(workspace, grown)).values()].flat())
  return old.filter(({ file }) => file !== null && files.has(file))
}

/** `seekProof` is false once something has regressed, since no run could then make the step proven. */
export async function casesStage(
  input: StageInput,
  comparison: Comparison,
  seekProof: boolean,
): Promise<CaseFindings> {
  const { edits, identity, oldResults, newResults, checks, step } = input
  const old = await oldTestsStage(input, comparison)
  const rewritten = rewritesOf(input, old.failingAsTheyWere)
  const fixed = old.fixed.filter((id) => !rewritten.has(id))
  const isUsable = (test: TestResult) => passed(test) && !rewritten.has(test.id) && !checks.flaky.has(test.id)
  const fresh = newTestsOf(input)
  const grown = grownTests(input).filter(isUsable)
  let found: NewTestsFindings = { proving: [], unconvincing: [] }
  if (seekProof && edits.split.code.length > 0) {
    const written = [...fresh.filter(isUsable), ...grown]
    const candidates = written.length > 0 ? written : (await readersOfNewRows(input)).filter(isUsable)
    found = await newTestsStage(input, candidates, {
      mutants: fixed.length === 0 && written.length > 0,
      types: fixed.length === 0,
    })
  }
  const { proving, unconvincing } = found

  // Where each row of a table has a result of its own, the old rows are not new.
  const withNewRows = new Set(fresh.map((test) => edits.pairOf(test, 'after')))
  const gained = grown.filter((test) => {
    const pair = edits.pairOf(test, 'after')
    return pair?.change === 'gained' && !withNewRows.has(pair)
  })
  const suspects = [...withIds(newResults, rewritten.keys()), ...withIds(oldResults, comparison.vanished)]
  const weakened = edits.weakenedFiles
  const isHarmless = ({ path }: { path: string }) =>
    !weakened.has(path) &&
    !suspects.some((test) => comesFrom(test, path)) &&
    (rewritten.size === 0 || !edits.support.some((edit) => edit.path === path))
  const harmless = old.measured ? [...edits.split.testFiles, ...edits.split.settings].filter(isHarmless) : []
  // The runner may say that a file with a test's name is source.
  const misnamed = step.filter(
    (edit) =>
      edits.split.code.includes(edit) && !edits.split.testFiles.includes(edit) && touchedTests(edit) !== null,
  )
  const describe = async (test: TestResult): Promise<TestRewrite> => {
    const { path, diff } = rewriteDiff(test, edits)
    return { test: test.id, path, why: rewritten.get(test.id)!, diff: await checks.setup.masker.mask(diff) }
  }
  return {
    fixed: [...fixed, ...proving],
    added: [...new Set([...idsOf([...fresh, ...gained]), ...proving])],
    rewritten: [...rewritten.keys()],
    rewrites: await Promise.all(withIds(newResults, rewritten.keys()).slice(0, MOST_DIFFS).map(describe)),
    moved: identity.moved
      .map((from) => ({ from, to: identity.renames.get(from)!.id }))
      .filter(({ to }) => !rewritten.has(to)),
    retired: old.retired,
    harmlessTestEdits: [...harmless, ...misnamed].map((edit) => ({
      path: edit.path,
      sourceLines: sourceLinesOf(edit, edits.split),
    })),
    unconvincing,
  }
}
