// Tells the failures that the copy or the sandbox caused from the project's own. It runs nothing unless some test fails.
import { type CheckResult, couldNotRun, testCheckOf } from '../../core/check.ts'
import { type SetAside, setAsideName } from '../../core/evidence.ts'
import type { NotRun } from '../../core/ports.ts'
import type { FileEdit } from '../../core/revision.ts'
import { firstFew } from '../../core/words.ts'
import { isTestFile } from '../../runners/test-files.ts'
import type { CachedCheckRunner, Measurement } from '../cached-check-runner.ts'
import { alignedTo } from '../cases/identity.ts'
import { runAndRecord } from '../check-run.ts'
import { failuresIn } from './baseline.ts'
import { failed, onlyStepsFail, passed } from './stage.ts'

/** A test, or with no `test` a file that fails as a whole, or with no `file` either the whole command. */
type Failure = Pick<SetAside, 'test' | 'file'>

function failuresOf({ tests, loadErrors, outcome, output }: CheckResult): (Failure & { message: string })[] {
  if (outcome !== 'failed') return []
  const named = [
    ...tests.filter(failed).map(({ id, file, message = '' }) => ({ test: id, file, message })),
    ...loadErrors.map((error) => ({ test: null, ...error })),
  ]
  return named.length > 0 ? named : [{ test: null, file: null, message: output }]
}

const keyOf = ({ test, file }: Failure) => test ?? `\0${file ?? ''}`

const keysOf = (failures: readonly Failure[]) => new Set(failures.map(keyOf))

function passingIn<T extends Failure>(run: CheckResult, failures: T[]): T[] {
  if (couldNotRun(run) || run.outcome === 'timed_out') return []
  const failing = keysOf(failuresOf(run))
  const passing = run.tests.filter(passed)
  const [ids, files] = [new Set(passing.map(({ id }) => id)), new Set(passing.map(({ file }) => file))]
  return failures.filter((failure) => {
    if (failure.test !== null) return ids.has(failure.test)
    const ran = failure.file === null ? run.outcome === 'passed' || ids.size > 0 : files.has(failure.file)
    return ran && !failing.has(keyOf(failure))
  })
}

/** Those that pass in the real folder, and fail when the same tests are run on a copy of the same bytes. */
async function failingOnlyInCopy(
  checks: CachedCheckRunner,
  baseline: Measurement,
  tests: CheckResult,
  failures: Failure[],
): Promise<Failure[]> {
  if (failures.length === 0 || !checks.setup.runner.canRunInFolder) return []
  const wanted = keysOf(failures)
  const only = checks.isQuick(tests)
    ? undefined
    : failuresIn({
        ...tests,
        tests: tests.tests.filter(({ id }) => wanted.has(id)),
        loadErrors: tests.loadErrors.filter(({ file }) => wanted.has(keyOf({ test: null, file }))),
      })
  const treeHash = await checks.load([])
  const purpose = 'in the real folder, which it cannot change'
  const inFolder = await runAndRecord(checks.setup, { kind: 'test', treeHash, purpose, only, inFolder: true })
  const passing = passingIn(alignedTo(tests, inFolder), failures)
  if (passing.length === 0) return []
  const [inCopy] = await checks.again({ ...baseline, edits: [], treeHash }, only, {
    purpose: 'in the copy, to compare',
  })
  const failing = keysOf(inCopy ? failuresOf(inCopy) : [])
  return passing.filter((failure) => failing.has(keyOf(failure)))
}

/**
 * The baseline's failures that are not the project's. Where the folder holds the new code, `newResults` spares
 * a run for the failures that it has fixed.
 */
export async function setAsideStage(
  checks: CachedCheckRunner,
  baseline: Measurement,
  newResults?: CheckResult,
): Promise<SetAside[]> {
  const tests = testCheckOf(baseline.checks)
  const failures = (tests ? failuresOf(tests) : []).filter(({ test }) => !test || !checks.flaky.has(test))
  if (!tests || failures.length === 0 || onlyStepsFail(tests)) return []
  const { runner, workspace } = checks.setup
  await checks.load(baseline.edits)
  const denied: SetAside[] = []
  const unexplained: Failure[] = []
  const stillFailing = newResults && keysOf(failuresOf(alignedTo(tests, newResults)))
  for (const { message, ...failure } of failures) {
    const denial = await runner.denialIn(workspace, { file: failure.file, message })
    if (denial) denied.push({ ...failure, ...denial })
    else if (stillFailing?.has(keyOf(failure)) ?? true) unexplained.push(failure)
  }
  const detail = "It passes in the project's folder, and fails in the copy that checks run in."
  const inCopy = await failingOnlyInCopy(checks, baseline, tests, unexplained)
  return [...denied, ...inCopy.map((failure) => ({ ...failure, cause: 'copy' as const, detail }))]
}

/** The changed files in which a test that was set aside might have seen a fault. */
export async function behindSetAside(
  checks: CachedCheckRunner,
  setAside: readonly SetAside[],
  after: Measurement,
  step: readonly FileEdit[],
): Promise<NotRun[]> {
  if (setAside.length === 0) return []
  await checks.load(after.edits)
  const changed = step.map(({ path }) => path).filter((path) => !isTestFile(path))
  const reaching = await checks.setup.runner.testsReaching(checks.setup.workspace, changed)
  return changed.flatMap((path) => {
    const files = reaching.get(path) ?? []
    const blind = setAside.filter(({ file }) => file === null || files.includes(file)).map(setAsideName)
    const reason = `${path} is reached by tests that do not work under Countersign: ${firstFew(blind)}.`
    return blind.length > 0 ? [{ path, reason }] : []
  })
}

/** The tests of `after` that can show nothing: those set aside, and those that such a failure hid in `before`. */
export function testsSetAside(
  setAside: readonly SetAside[],
  before: CheckResult | undefined,
  after: CheckResult | undefined,
): Set<string> {
  const ids = new Set(setAside.flatMap(({ test }) => test ?? []))
  const files = new Set(setAside.flatMap(({ test, file }) => (test === null ? [file] : [])))
  if (files.size === 0) return ids
  const ran = new Set(before?.tests.map(({ id }) => id))
  for (const { id, file } of after?.tests ?? [])
    if (!ran.has(id) && (files.has(file) || files.has(null))) ids.add(id)
  return ids
}

/** One sentence for each cause. */
export function describeSetAside(setAside: readonly SetAside[]): string[] {
  return [...Map.groupBy(setAside, ({ detail }) => detail)]
    .slice(0, 5)
    .map(
      ([detail, some]) =>
        `Set aside, as no fault of the project: ${firstFew(some.map(setAsideName))}. ${detail}`,
    )
}

/** A result as a fixer is to see it, with nothing to mend that is not the project's. */
export function withoutSetAside(check: CheckResult, setAside: readonly SetAside[]): CheckResult {
  if (setAside.length === 0 || check.kind !== 'test') return check
  const keys = keysOf(setAside)
  const own = {
    ...check,
    tests: check.tests.map((test) =>
      keys.has(test.id)
        ? { id: test.id, name: test.name, file: test.file, status: 'skipped' as const }
        : test,
    ),
    loadErrors: check.loadErrors.filter(({ file }) => !keys.has(keyOf({ test: null, file }))),
  }
  if (check.outcome !== 'failed' || failuresOf(check).some((failure) => !keys.has(keyOf(failure)))) return own
  if (own.tests.some(passed)) return { ...own, outcome: 'passed' }
  return { ...own, outcome: 'environment_not_ready', problem: describeSetAside(setAside).join(' ') }
}
