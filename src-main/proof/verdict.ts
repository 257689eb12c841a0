import { type CheckResult, couldNotRun, countsOf, testCheckOf } from '../core/check.ts'
import type { Hit } from '../core/decisions/decision.ts'
import { type Fault, lostTests, type Proof, type SetAside, type Verdict } from '../core/evidence.ts'
import { describeFault } from '../core/faults.ts'
import type { NotRun } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import { count, firstFew } from '../core/words.ts'
import { compareTests, type Comparison, type Context, nothingCompared } from './compare-tests.ts'
import { checkFaults } from './errors/check-faults.ts'
import type { CaseFindings } from './stages/cases.ts'
import type { ReachFindings } from './stages/reach.ts'
import { describeSetAside, testsSetAside } from './stages/set-aside.ts'

export interface Observations
  extends Context, Partial<Pick<Verdict, 'coverage' | 'unmeasured' | 'shortcuts' | 'missed'>> {
  /** Every check, without the edits. */
  before: readonly CheckResult[]
  /** The same checks, with them. */
  after: readonly CheckResult[]
  /** Test files that the edited code wrote to while they ran. */
  overwritten: readonly string[]
  gaming: readonly Hit[]
  step?: readonly FileEdit[]
  /** Tests that pass because of a shortcut. */
  fooled?: ReadonlySet<string>
  unparseable?: readonly Fault[]
  cases?: CaseFindings
  reach?: ReachFindings
  setAside?: SetAside[]
  behindSetAside?: NotRun[]
}

const naming = (what: string, tests: readonly string[]): string[] =>
  tests.length > 0 ? [`${what}: ${firstFew(tests)}.`] : []

/** A file that a passing test ran does parse, in a dialect that the project's own tools know. */
const unparseableIn = ({ unparseable = [], coverage }: Observations): Fault[] =>
  unparseable.filter((fault) => !coverage?.runBy.some(({ path }) => 'file' in fault && path === fault.file))

function testRegressions(
  verdict: Omit<Verdict, 'proof' | 'reasons'>,
  newTests: Context['newTests'],
): string[] {
  const { true: added = [], false: broken = [] } = Object.groupBy(
    verdict.regressed,
    (id) => `${newTests?.has(id) ?? false}`,
  )
  return [
    ...naming(`${count(broken.length, 'test')} broke`, broken),
    ...naming(count(added.length, 'new test fails', 'new tests fail'), added),
    ...naming('No longer reported, or newly skipped', lostTests(verdict)),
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
  if (after.outcome === 'timed_out')
    return `The tests do not finish, with or without this. ${after.problem ?? ''}`.trim()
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
  verdict: Omit<Verdict, 'proof' | 'reasons'>,
): [Proof, ...string[]] {
  const problemOf = (fault: Fault) =>
    fault.kind === 'check-no-longer-runs'
      ? seen.after.find(({ kind }) => kind === fault.check)?.problem
      : null
  const regressions = [
    ...testRegressions(verdict, seen.newTests),
    ...verdict.faults.map((fault) => `${describeFault(fault)} ${problemOf(fault) ?? ''}`.trim()),
  ]
  if (regressions.length > 0) return ['failing', ...regressions]
  const { notRun = [], onlyFailing = [] } = seen.reach ?? {}
  const untested = whyUntested(testCheckOf(seen.before), testCheckOf(seen.after))
  if (untested) return ['untested', untested]
  const unreached = [
    ...notRun,
    ...(verdict.fixed.length > 0 ? [] : [...(seen.behindSetAside ?? []), ...onlyFailing]),
  ]
  if (unreached.length > 0) return ['untested', ...new Set(unreached.slice(0, 5).map(({ reason }) => reason))]
  if (verdict.coarse)
    return ['passing', 'The test command succeeds. It gives only an exit code, which proves no fix.']
  if (seen.gaming.length > 0) return ['passing', 'The source may be gaming the tests, so they prove nothing.']
  if (verdict.fixed.length === 0 && seen.fooled?.size)
    return ['passing', 'The tests that now pass may do so through a shortcut, so they prove nothing.']
  if (verdict.fixed.length === 0) return ['passing', 'Nothing regressed, and no failing test now passes.']
  return ['proven', `${count(verdict.fixed.length, 'test')} went from failing to passing, and none broke.`]
}

export function comparisonOf(seen: Observations): Comparison {
  const [before, after] = [testCheckOf(seen.before), testCheckOf(seen.after)]
  const neitherEnded = before?.outcome === 'timed_out' && after?.outcome === 'timed_out'
  const comparable = before && after && !couldNotRun(before) && !couldNotRun(after) && !neitherEnded
  return comparable ? compareTests(before, after, seen) : nothingCompared
}

const noCases = {
  added: [],
  rewritten: [],
  rewrites: [],
  moved: [],
  retired: [],
  harmlessTestEdits: [],
  unconvincing: [],
}

export function judge(seen: Observations): Verdict {
  const [before, after] = [testCheckOf(seen.before), testCheckOf(seen.after)]
  const { newlyBroken, uncovered, ...comparison } = comparisonOf(seen)
  const { unconvincing, ...cases } = seen.cases ?? { ...noCases, fixed: comparison.fixed }
  // Source can print anything, so results that only appear with the edits name no real tests.
  const coarse = [before, after].some((check) => check?.framework === 'exit-code')
  const isTrusted = !coarse && seen.gaming.length + seen.overwritten.length === 0
  const { setAside = [] } = seen
  const unusable = testsSetAside(setAside, before, after)
  const verdict = {
    ...comparison,
    ...cases,
    fixed: isTrusted
      ? cases.fixed.filter((id) => !seen.flaky.has(id) && !unusable.has(id) && !seen.fooled?.has(id))
      : [],
    stillFailing: comparison.stillFailing.filter((id) => !unusable.has(id)),
    setAside,
    faults: [
      ...unparseableIn(seen),
      ...checkFaults(seen.before, seen.after, seen.step ?? []),
      ...newlyBroken.map((file) => ({ kind: 'file-broken' as const, file })),
      ...seen.overwritten.map((file) => ({ kind: 'file-overwritten' as const, file })),
    ],
    flaky: [...seen.flaky],
    coverage: seen.coverage ?? null,
    unmeasured: seen.unmeasured ?? [],
    mutants: null,
    shortcuts: seen.shortcuts ?? [],
    behaviour: null,
    culprit: null,
    missed: seen.missed ?? [],
    coarse,
    before: countsOf(before),
    after: countsOf(after),
  }
  const [proof, ...reasons] = proofWithReasons(seen, verdict)
  reasons.push(
    ...naming('Rewritten, and so no proof', verdict.rewritten),
    ...naming('Retired with the code that they tested', verdict.retired),
    ...naming(
      "Can't run on the old code, and noticed no fault that was put into the new",
      proof === 'passing' ? unconvincing : [],
    ),
    ...naming('Could not run before, and now failing', uncovered),
    ...naming('Flaky, so left out of the proof', verdict.flaky),
    ...describeSetAside(setAside),
  )
  return { proof, reasons, ...verdict }
}

/** Whether `better` passes every test that `worse` does, and more. */
export function outdoes(better: CheckResult | null, worse: CheckResult | null): boolean {
  if (!better || !worse || better.partial || worse.partial) return false
  const passedIn = ({ tests }: CheckResult) =>
    new Set(tests.filter(({ status }) => status === 'passed').map(({ id }) => id))
  const [more, fewer] = [passedIn(better), passedIn(worse)]
  return more.size > fewer.size && [...fewer].every((id) => more.has(id))
}
