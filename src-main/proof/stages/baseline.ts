import { type CheckResult, couldNotRun, testCheckOf } from '../../core/check.ts'
import type { FileEdit } from '../../core/revision.ts'
import {
  type CachedCheckRunner,
  disagreements,
  inFiles,
  type Measurement,
  type Selection,
} from '../cached-check-runner.ts'
import { failed, onlyStepsFail } from './stage.ts'

export function failuresIn({ tests, loadErrors }: CheckResult): Selection {
  const cases = tests.filter(failed)
  if (loadErrors.length > 0 || !inFiles(cases)) return inFiles([...cases, ...loadErrors])
  return { testFiles: [], changedFiles: [], cases }
}

const failuresOf = (check: CheckResult | undefined) =>
  new Set(
    [...(check?.tests.filter(failed) ?? []), ...(check?.loadErrors ?? [])].map((failure) =>
      JSON.stringify(failure),
    ),
  )

/** What made a test fail may have passed since, and then any change would seem to fix it. */
export async function stillFails(
  checks: CachedCheckRunner,
  stored: Measurement,
  after?: Measurement,
): Promise<boolean> {
  const tests = testCheckOf(stored.checks)
  if (tests?.outcome !== 'failed' || onlyStepsFail(tests)) return true
  // Failures that the new code has just repeated, word for word, decide nothing.
  const failures = failuresOf(tests)
  if (after && failures.size > 0 && failures.isSubsetOf(failuresOf(testCheckOf(after.checks)))) return true
  const runs = await checks.again(stored, failuresIn(tests), { purpose: 'baseline, to confirm its failures' })
  const broken = new Set(runs.flatMap(({ loadErrors }) => loadErrors.map(({ file }) => file)))
  return (
    !runs.some(couldNotRun) &&
    tests.loadErrors.every(({ file }) => broken.has(file)) &&
    disagreements(stored, runs).every((id) => checks.flaky.has(id))
  )
}

export async function storedBaseline(
  checks: CachedCheckRunner,
  edits: readonly FileEdit[],
): Promise<Measurement | null> {
  const treeHash = await checks.load(edits)
  const entry = await checks.stored.get(checks.setup.dependencies.resultsKey(treeHash))
  if (!entry) return null
  const stored = { edits, treeHash, ...entry.results }
  for (const id of entry.flaky) checks.flaky.add(id)
  checks.setup.times.learn(stored.checks)
  return stored
}

/** Failing tests are repeated, since only a steady failure can be fixed. */
export async function freshBaseline(
  checks: CachedCheckRunner,
  edits: readonly FileEdit[],
): Promise<Measurement> {
  const baseline = await checks.everything(edits, 'baseline')
  const tests = testCheckOf(baseline.checks)
  if (tests?.outcome !== 'failed' || !tests.tests.some(failed)) return baseline
  const runs = await checks.again(baseline, failuresIn({ ...tests, loadErrors: [] }), {
    atMost: checks.isQuick(tests) ? 4 : 1,
    withinMs: 1000,
  })
  for (const id of disagreements(baseline, runs)) checks.flaky.add(id)
  if (checks.flaky.size > 0) await checks.store(baseline)
  return baseline
}
