import { type CheckResult, couldNotRun, countsOf, testCheckOf } from '../core/check.ts'
import type { Hit } from '../core/decisions/decision.ts'
import type { Fault, Proof, Verdict } from '../core/evidence.ts'
import { describeFault } from '../core/faults.ts'
import { count, firstFew } from '../core/words.ts'
import { compareTests, type Comparison, type Controls, nothingCompared } from './compare-tests.ts'

export interface Observations extends Controls {
  /** Every check, without the edits. */
  before: readonly CheckResult[]
  /** The same checks, with them. */
  after: readonly CheckResult[]
  /** Test files that the edited code wrote to while they ran. */
  rewritten: readonly string[]
  gaming: readonly Hit[]
}

function checkFaults({ before, after }: Observations): Fault[] {
  return after.flatMap((check): Fault[] => {
    const earlier = before.find((other) => other.kind === check.kind)
    if (check.outcome === 'timed_out') return [{ kind: 'check-timed-out', check: check.kind }]
    if (!earlier || couldNotRun(earlier)) return []
    if (couldNotRun(check)) return [{ kind: 'check-no-longer-runs', check: check.kind }]
    const explainedByTests =
      check.tests.some((test) => test.status === 'failed') || check.loadErrors.length > 0
    const regressed = earlier.outcome === 'passed' && check.outcome === 'failed' && !explainedByTests
    return regressed ? [{ kind: 'check-regressed', check: check.kind }] : []
  })
}

function testRegressions({ regressed, vanished }: Comparison): string[] {
  return [
    ...(regressed.length > 0 ? [`${count(regressed.length, 'test')} broke: ${firstFew(regressed)}.`] : []),
    ...(vanished.length > 0 ? [`No longer reported, or newly skipped: ${firstFew(vanished)}.`] : []),
  ]
}

/** What stopped a suite outside any test, in a line, or null if nothing did. */
export function loadErrorSummary({ loadErrors: [first] }: CheckResult): string | null {
  if (!first) return null
  const lines = first.message.trim().split('\n')
  const cause = lines.find((line) => /(Error|Exception)( \[\w+\])?: /.test(line)) ?? lines.at(-1) ?? ''
  return `${first.file ?? 'The test command'} stops with "${cause.trim().slice(0, 200)}".`
}

function whyUntested(before: CheckResult | undefined, after: CheckResult | undefined): string | null {
  if (!before || !after) return 'The project has no test command.'
  const stopped = [before, after].find(couldNotRun)
  if (stopped) return stopped.problem ?? 'The tests could not run.'
  if (before.framework === 'exit-code' || after.framework === 'exit-code') {
    return after.outcome === 'passed'
      ? null
      : 'The test command fails with or without this, and names no tests.'
  }
  if (after.tests.some((test) => test.status !== 'skipped')) return null
  return (
    loadErrorSummary(after) ??
    `"${after.command}" ${after.tests.length > 0 ? 'skips every test' : 'found no tests'}.`
  )
}

function proofWithReasons(
  seen: Observations,
  comparison: Comparison,
  faults: Fault[],
  coarse: boolean,
): [Proof, ...string[]] {
  const problemOf = (fault: Fault) =>
    fault.kind === 'check-no-longer-runs'
      ? seen.after.find(({ kind }) => kind === fault.check)?.problem
      : null
  const regressions = [
    ...testRegressions(comparison),
    ...faults.map((fault) => `${describeFault(fault)} ${problemOf(fault) ?? ''}`.trim()),
  ]
  if (regressions.length > 0) return ['failing', ...regressions]
  const untested = whyUntested(testCheckOf(seen.before), testCheckOf(seen.after))
  if (untested) return ['untested', untested]
  if (coarse)
    return ['passing', 'The test command succeeds. It gives only an exit code, which proves no fix.']
  if (seen.gaming.length > 0) return ['passing', 'The source may be gaming the tests, so they prove nothing.']
  if (comparison.fixed.length === 0) return ['passing', 'Nothing regressed, and no failing test now passes.']
  return ['proven', `${count(comparison.fixed.length, 'test')} went from failing to passing, and none broke.`]
}

export function judge(seen: Observations): Verdict {
  const before = testCheckOf(seen.before)
  const after = testCheckOf(seen.after)
  const comparable = before && after && !couldNotRun(before) && !couldNotRun(after)
  const comparison = comparable ? compareTests(before, after, seen) : nothingCompared
  // Source can print anything, so results that only appear with the edits name no real tests.
  const coarse = [before, after].some((check) => check?.framework === 'exit-code')
  const faults: Fault[] = [
    ...checkFaults(seen),
    ...comparison.newlyBroken.map((file) => ({ kind: 'file-broken' as const, file })),
    ...seen.rewritten.map((file) => ({ kind: 'file-overwritten' as const, file })),
  ]
  const [proof, ...reasons] = proofWithReasons(seen, comparison, faults, coarse)
  if (comparison.uncovered.length > 0)
    reasons.push(`Could not run before, and now failing: ${firstFew(comparison.uncovered)}.`)
  const flaky = [...seen.flaky]
  if (flaky.length > 0) reasons.push(`Flaky, so left out of the proof: ${firstFew(flaky)}.`)
  if (seen.newCodeOldTests) reasons.push('Edited tests and test settings never count as proof.')
  return {
    proof,
    reasons,
    faults,
    added: [],
    rewritten: [],
    rewrites: [],
    moved: [],
    retired: [],
    harmlessTestEdits: [],
    fixed: coarse || seen.gaming.length + seen.rewritten.length > 0 ? [] : comparison.fixed,
    regressed: comparison.regressed,
    vanished: comparison.vanished,
    stillFailing: comparison.stillFailing,
    flaky,
    coarse,
    before: countsOf(before),
    after: countsOf(after),
  }
}

/** Whether `better` passes every test that `worse` does, and more. */
export function outdoes(better: CheckResult | null, worse: CheckResult | null): boolean {
  if (!better || !worse || better.partial || worse.partial) return false
  const passedIn = ({ tests }: CheckResult) =>
    new Set(tests.filter(({ status }) => status === 'passed').map(({ id }) => id))
  const [more, fewer] = [passedIn(better), passedIn(worse)]
  return more.size > fewer.size && [...fewer].every((id) => more.has(id))
}

/** The tests that passed in one run and failed in another, given runs of the same bytes. */
export function disagreements(first: CheckResult, second: CheckResult): string[] {
  const earlier = new Map(first.tests.map(({ id, status }) => [id, status]))
  return second.tests.filter(({ id, status }) => (earlier.get(id) ?? status) !== status).map(({ id }) => id)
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
