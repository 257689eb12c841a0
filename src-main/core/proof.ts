import { type CheckResult, countTests, type TestResult } from './check.ts'
import type { Hit } from './decisions/decision.ts'
import type { Proof, Verdict } from './evidence.ts'
import { count, firstFew } from './words.ts'

export interface Observations {
  /** Every check, without the edits. */
  before: readonly CheckResult[]
  /** The same checks, with them. */
  after: readonly CheckResult[]
  /** When the edits add tests: the old code under the old and new tests. */
  oldCodeNewTests?: CheckResult | undefined
  /** When the edits change existing tests or their settings: the new code under the old tests. */
  newCodeOldTests?: CheckResult | undefined
  flaky: ReadonlySet<string>
  /** Test files that the edited code wrote to while they ran. */
  rewritten: readonly string[]
  gaming: readonly Hit[]
}

export const testCheckOf = (checks: readonly CheckResult[]): CheckResult | undefined =>
  checks.find((check) => check.kind === 'test')

/** The suite never got as far as the code, so its results say nothing about it. */
export const couldNotRun = ({ outcome }: CheckResult): boolean =>
  outcome === 'missing_dependencies' || outcome === 'environment_not_ready' || outcome === 'cancelled'

const statusesOf = (check: CheckResult) => new Map(check.tests.map((test) => [test.id, test.status]))
const idsOf = (tests: readonly TestResult[]) => tests.map((test) => test.id)

/** The files that failed as a whole; null stands for the suite. */
function brokenFiles(check: CheckResult): Set<string | null> {
  const files = new Set(check.loadErrors.map((error) => error.file))
  return check.outcome === 'timed_out' ? files.add(null) : files
}

const testsIn = (check: CheckResult, file: string | null) =>
  check.tests.filter((test) => file === null || test.file === null || test.file === file)

/** Tests that failed and now pass. A load error counts only once its file's named tests run and pass. */
function fixedBetween(before: CheckResult, after: CheckResult): Set<string> {
  const earlier = statusesOf(before)
  const fixed = after.tests.filter((test) => test.status === 'passed' && earlier.get(test.id) === 'failed')
  const stillBroken = brokenFiles(after)
  const revealed = [...brokenFiles(before)]
    .filter((file) => !stillBroken.has(file))
    .map((file) => testsIn(after, file).filter((test) => !earlier.has(test.id)))
    .filter((tests) => tests.every((test) => test.status !== 'failed'))
    .flatMap((tests) => tests.filter((test) => test.status === 'passed'))
  return new Set(idsOf([...fixed, ...revealed]))
}

function fixedTests(before: CheckResult, after: CheckResult, seen: Observations): string[] {
  const earlier = statusesOf(before)
  const byNewCode = fixedBetween(seen.oldCodeNewTests ?? before, after)
  const underOldTests =
    seen.newCodeOldTests && fixedBetween(seen.oldCodeNewTests ?? before, seen.newCodeOldTests)
  return [...byNewCode].filter((id) => earlier.get(id) !== 'passed' && (underOldTests?.has(id) ?? true))
}

function compareTests(before: CheckResult, after: CheckResult, seen: Observations) {
  const earlier = statusesOf(before)
  const later = statusesOf(after)
  const wasBroken = brokenFiles(before)
  const isBroken = brokenFiles(after)
  const troubled = new Set([
    ...wasBroken,
    ...before.tests.filter((t) => t.status === 'failed').map((t) => t.file),
  ])
  // A failure can hide the tests after it, so one that first appears beside an old failure is not new.
  const failedBefore = (test: TestResult) =>
    earlier.has(test.id) ? earlier.get(test.id) === 'failed' : troubled.has(test.file) || wasBroken.has(null)
  const steady = (ids: string[]) => ids.filter((id) => !seen.flaky.has(id))
  const failing = after.tests.filter((test) => test.status === 'failed')
  const ranBefore = before.tests.filter((test) => test.status !== 'skipped')
  const wentSilent = [...wasBroken].filter((file) => !isBroken.has(file) && testsIn(after, file).length === 0)
  const newlyBroken = [...isBroken].filter((file) => !wasBroken.has(file) && !wasBroken.has(null))
  return {
    fixed: steady(fixedTests(before, after, seen)),
    regressed: steady(idsOf(failing.filter((test) => !failedBefore(test)))),
    stillFailing: steady(idsOf(failing.filter(failedBefore))),
    vanished: [
      ...steady(idsOf(ranBefore.filter((test) => (later.get(test.id) ?? 'skipped') === 'skipped'))),
      ...(before.framework === 'exit-code' ? [] : wentSilent.map((file) => file ?? 'the whole suite')),
    ],
    newlyBroken: after.outcome === 'timed_out' ? [] : newlyBroken.map((file) => file ?? 'The test command'),
  }
}

type Comparison = ReturnType<typeof compareTests>
const nothingCompared: Comparison = {
  fixed: [],
  regressed: [],
  stillFailing: [],
  vanished: [],
  newlyBroken: [],
}

function checkRegressions({ before, after }: Observations): string[] {
  return after.flatMap((check) => {
    const earlier = before.find((other) => other.kind === check.kind)
    if (check.outcome === 'timed_out') return [`The ${check.kind} check timed out.`]
    if (!earlier || couldNotRun(earlier)) return []
    if (couldNotRun(check)) return [`The ${check.kind} check no longer runs. ${check.problem ?? ''}`.trim()]
    const explainedByTests =
      check.tests.some((test) => test.status === 'failed') || check.loadErrors.length > 0
    const regressed = earlier.outcome === 'passed' && check.outcome === 'failed' && !explainedByTests
    return regressed ? [`The ${check.kind} check passed before and now fails.`] : []
  })
}

function testRegressions({ regressed, vanished, newlyBroken }: Comparison): string[] {
  return [
    ...(regressed.length > 0 ? [`${count(regressed.length, 'test')} broke: ${firstFew(regressed)}.`] : []),
    ...(vanished.length > 0 ? [`No longer reported, or newly skipped: ${firstFew(vanished)}.`] : []),
    ...newlyBroken.map((file) => `${file} now fails outside any test.`),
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

function proofOf(seen: Observations, comparison: Comparison, coarse: boolean): [Proof, ...string[]] {
  const regressions = [
    ...checkRegressions(seen),
    ...testRegressions(comparison),
    ...seen.rewritten.map((file) => `${file} was rewritten while the tests ran.`),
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
  const [proof, ...reasons] = proofOf(seen, comparison, coarse)
  const flaky = [...seen.flaky]
  if (flaky.length > 0) reasons.push(`Flaky, so left out of the proof: ${firstFew(flaky)}.`)
  if (seen.newCodeOldTests) reasons.push('Edited tests and test settings never count as proof.')
  return {
    proof,
    reasons,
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

/** The tests that approved changes were shown to fix, and that fail now. */
export function lapsedFixes(approved: readonly (Verdict | undefined)[], now: Verdict): string[] {
  const promised = new Set(approved.flatMap((verdict) => (verdict?.proof === 'proven' ? verdict.fixed : [])))
  return now.stillFailing.filter((id) => promised.has(id))
}

/** Whether `better` passes every test that `worse` does, and more. */
export function outdoes(better: CheckResult | null, worse: CheckResult | null): boolean {
  if (!better || !worse || better.partial || worse.partial) return false
  const passedIn = ({ tests }: CheckResult) =>
    new Set(idsOf(tests.filter(({ status }) => status === 'passed')))
  const [more, fewer] = [passedIn(better), passedIn(worse)]
  return more.size > fewer.size && [...fewer].every((id) => more.has(id))
}

/** A change may be approved although it fails. This says whether anything fails now beyond what was approved. */
export function failsBeyond(approved: readonly (Verdict | undefined)[], now: Verdict): boolean {
  if (lapsedFixes(approved, now).length > 0) return true
  if (now.proof !== 'failing') return false
  const known = approved.flatMap((verdict) => (verdict?.proof === 'failing' ? [verdict] : []))
  const accepted = new Set(known.flatMap(({ regressed, vanished }) => [...regressed, ...vanished]))
  return known.length === 0 || [...now.regressed, ...now.vanished].some((id) => !accepted.has(id))
}

/** null when there are no per-test results to count. */
export function countsOf(check: CheckResult | null | undefined): Verdict['before'] {
  return check && !couldNotRun(check) && check.framework !== 'exit-code' ? countTests(check) : null
}

/** The tests that passed in one run and failed in another, given runs of the same bytes. */
export function disagreements(first: CheckResult, second: CheckResult): string[] {
  const earlier = statusesOf(first)
  return idsOf(second.tests.filter((test) => (earlier.get(test.id) ?? test.status) !== test.status))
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
