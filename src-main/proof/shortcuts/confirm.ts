// A suspect is a shortcut if it is what makes a test or a check pass. So it is taken out, and they run again.
import type { Suspect } from '../../analysis/shortcuts/suspect.ts'
import { bytesOf } from '../../core/bytes.ts'
import {
  type CheckKind,
  type CheckResult,
  couldNotRun,
  testCheckOf,
  type TestResult,
} from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import type { FileEdit } from '../../core/revision.ts'
import { inFiles, type Measurement } from '../cached-check-runner.ts'
import { alignedTo } from '../cases/identity.ts'
import { textIn } from '../cases/split-step.ts'
import { compareErrors } from '../errors/compare-errors.ts'
import { byId, failed, loadErrorOf, passed } from '../stages/stage.ts'
import type { Proving } from './proving.ts'

const isRed = (check: CheckResult) =>
  check.outcome === 'failed' && (check.kind !== 'test' || !!check.failedSteps)
const checkOf = ({ checks }: Measurement, kind: CheckKind) => checks.find((check) => check.kind === kind)

/** The edits that take the suspects out of the new code. */
function undoing(suspects: Suspect[], { step }: Proving): FileEdit[] {
  return step.flatMap((edit) => {
    const undos = suspects.flatMap(({ path, undo }) => (path === edit.path && undo) || [])
    const splices = undos.filter((undo) => undo !== 'whole-file').sort((a, b) => b.start - a.start)
    const spliced = () =>
      splices.reduce(
        (text, undo) => text.slice(0, undo.start) + undo.text + text.slice(undo.end),
        textIn(edit.next),
      )
    if (undos.length === 0) return []
    return {
      path: edit.path,
      base: edit.next,
      next: splices.length < undos.length ? edit.base : bytesOf(spliced()),
      baseMode: edit.mode,
      mode: edit.mode,
    }
  })
}

const asksForFallback = /invalid|malformed|corrupt|unpars|fall(s|ing)?.?back/i
/** Enough for a handler that names the error which it expects. */
const namesAFailure =
  /missing|unknown|absent|not.?(found|a.number)|(?<![a-z])bad|non.?(numeric|exist)|garbage/i

/** The tests that pass only with the suspect. null: there are none, or none that count against it. */
export async function testsNeeding(suspect: Suspect, proving: Proving): Promise<TestResult[] | null> {
  const { checks, after, verdict, fixed } = proving
  const now = testCheckOf(after.checks)
  if (!now || couldNotRun(now) || now.outcome === 'timed_out') return null
  if (suspect.when === 'a-failing-test-needs-it' && fixed.length === 0) return null
  const counts = ({ id, name }: TestResult) =>
    !checks.flaky.has(id) &&
    (suspect.when === 'a-test-needs-it' || !(verdict.added.includes(id) || verdict.rewritten.includes(id))) &&
    (suspect.when !== 'a-failing-test-needs-it' || verdict.fixed.includes(id)) &&
    !(
      suspect.givesDefault &&
      (asksForFallback.test(name) || (suspect.when === 'a-failing-test-needs-it' && namesAFailure.test(name)))
    )
  await checks.show(after)
  const reaching = await checks.setup.runner.testsReaching(checks.setup.workspace, [suspect.path])
  const files = new Set([...(reaching.get(suspect.path) ?? []), ...fixed.map(({ file }) => file)])
  const tests = now.tests.filter(
    (test) => passed(test) && (files.size === 0 || files.has(test.file)) && counts(test),
  )
  if (tests.length === 0 && now.framework !== 'exit-code') return null
  const without = withStep(after.edits, undoing([suspect], proving))
  const purpose = `without ${suspect.path}:${suspect.line}, to see what it hides`
  const run = alignedTo(now, testCheckOf((await checks.tests(without, purpose, inFiles(tests))).checks)!)
  if (now.framework === 'exit-code') return now.outcome === 'passed' && run.outcome === 'failed' ? [] : null
  const results = byId(run.tests)
  const needing = tests.filter((test) =>
    results.has(test.id) ? failed(results.get(test.id)!) : loadErrorOf(run, test) !== null,
  )
  return needing.length > 0 ? needing : null
}

/** Whether a check reported an error at the suspect's line of the old code, and reports it no more. For settings, in any file that was left alone. */
export function hidesOldError(
  { kind, path, line, isFileWide }: Suspect,
  { before, after, step }: Proving,
): boolean {
  return before.checks.filter(isRed).some((old) => {
    const now = checkOf(after, old.kind)
    if (!now || couldNotRun(now) || now.partial) return false
    return compareErrors(old, now, step).ended.some(({ file, from, to }) =>
      kind === 'loosened-check'
        ? !step.some((edit) => edit.path === file)
        : file === path && (isFileWide || line >= from - 1) && line <= to,
    )
  })
}

/** Those of the suspects without which a check has more errors. One run serves them all. */
export async function neededByChecks(suspects: Suspect[], proving: Proving): Promise<Suspect[]> {
  const { checks, after } = proving
  const ran = after.checks.filter(
    (check) => !couldNotRun(check) && !check.partial && check.outcome !== 'timed_out',
  )
  if (suspects.length === 0 || testCheckOf(after.checks)?.partial) return []
  // The test command may be what lints or checks types.
  const kinds = new Set(
    suspects.flatMap(({ check }): CheckKind[] =>
      check && ran.some(({ kind }) => kind === check) ? [check] : ran.map(({ kind }) => kind),
    ),
  )
  const undo = undoing(suspects, proving)
  const without = await checks.only(
    [...kinds],
    withStep(after.edits, undo),
    'with nothing silenced, to see what it hides',
  )
  const errors = ran.flatMap((now) => {
    const run = checkOf(without, now.kind)
    if (run?.outcome !== 'failed') return []
    const { gained } = compareErrors(now, run, undo)
    return gained.length === 0 && now.outcome === 'passed' && isRed(run)
      ? [{ file: null, line: null, message: '' }]
      : gained
  })
  const isAt = ({ path, line }: Suspect, error: (typeof errors)[number]) =>
    error.file === path && (error.line === null || (error.line >= line && error.line <= line + 1))
  const isUnexplained = (error: (typeof errors)[number]) => !suspects.some((suspect) => isAt(suspect, error))
  return suspects.filter((suspect) =>
    errors.some(
      (error) =>
        isAt(suspect, error) ||
        (isUnexplained(error) &&
          (suspect.undo === 'whole-file' || (error.file ?? suspect.path) === suspect.path)),
    ),
  )
}
