import { type CheckResult, couldNotRun } from '../../core/check.ts'
import type { Fault } from '../../core/evidence.ts'
import type { FileEdit } from '../../core/revision.ts'
import { compareErrors } from './compare-errors.ts'

const ERRORS_SHOWN = 3

function faultOf(
  earlier: CheckResult | undefined,
  now: CheckResult,
  step: readonly FileEdit[],
): Fault | null {
  const check = now.kind
  if (now.outcome === 'timed_out')
    return earlier?.outcome === 'timed_out' ? null : { kind: 'check-timed-out', check }
  if (!earlier || couldNotRun(earlier)) return null
  if (couldNotRun(now)) return { kind: 'check-no-longer-runs', check }
  if (now.failedSteps?.some((name) => !earlier.failedSteps?.includes(name)))
    return { kind: 'check-regressed', check }
  if (now.outcome !== 'failed') return null
  const explainedByTests = now.tests.some(({ status }) => status === 'failed') || now.loadErrors.length > 0
  if (earlier.outcome === 'passed') return explainedByTests ? null : { kind: 'check-regressed', check }
  // A test command may lint or check types too.
  if (earlier.outcome !== 'failed' || (check === 'test' && !now.failedSteps)) return null
  const { gained } = compareErrors(earlier, now, step)
  if (gained.length === 0) return null
  const errors = gained
    .slice(0, ERRORS_SHOWN)
    .map((error) => ({ ...error, message: error.message.slice(0, 200) }))
  return { kind: 'check-gained-errors', check, count: gained.length, errors }
}

/** What the step did to whole checks, apart from single tests. */
export function checkFaults(
  before: readonly CheckResult[],
  after: readonly CheckResult[],
  step: readonly FileEdit[],
): Fault[] {
  return after.flatMap(
    (check) =>
      faultOf(
        before.find(({ kind }) => kind === check.kind),
        check,
        step,
      ) ?? [],
  )
}
