// The stages for two runs that can be compared test by test.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { CheckResult } from '../core/check.ts'
import { casesStage, newTestsOf } from './stages/cases.ts'
import { missedStage } from './stages/missed.ts'
import { reachStage } from './stages/reach.ts'
import { repeatFixes, repeatRegressions } from './stages/repeats.ts'
import { idsOf, type StageInput } from './stages/stage.ts'
import { comparisonOf, judge, type Observations } from './verdict.ts'

export interface RepeatOptions {
  /** The result will not be evidence, so the tests that it fixes are not repeated. */
  draft?: boolean
  /** Tests that passed in another run with the same step, which stands for their repeat. */
  alsoFixed?: readonly string[]
}

export function replaceOldTests(seen: Observations, tests: CheckResult): void {
  seen.before = seen.before.map((check) => (check.kind === 'test' ? tests : check))
}

/** Each stage adds what it finds to `seen`. Comparing thousands of tests takes a while, so other work gets turns. */
export async function compareByCase(
  input: StageInput,
  seen: Observations,
  confirmed: Set<string>,
  { draft, alsoFixed = [] }: RepeatOptions,
): Promise<void> {
  await nextTurn()
  replaceOldTests(seen, input.oldResults)
  seen.newTests = new Set(idsOf(newTestsOf(input)))
  seen.reach = await reachStage(input)
  const stopped = await repeatRegressions(input, comparisonOf(seen).regressed)
  if (stopped) return replaceOldTests(seen, stopped)
  await nextTurn()
  const comparison = comparisonOf(seen)
  const canProve = comparison.regressed.length + judge(seen).faults.length + seen.gaming.length === 0
  await nextTurn()
  seen.missed = await missedStage(input, comparison)
  seen.cases = await casesStage(input, comparison, canProve)
  await nextTurn()
  if (draft || judge(seen).proof !== 'proven') return
  const seenOnce = comparison.fixed.filter((id) => !alsoFixed.includes(id) && !confirmed.has(id))
  await repeatFixes(input, seenOnce)
  for (const id of seenOnce) confirmed.add(id)
}
