// Picks the tester that can be trusted with this project, and takes the first look at its failures.
import type { CheckResult } from '../../core/check.ts'
import type { EditSession } from '../../core/ports.ts'
import { describeSuite } from '../../proof/warm/suite.ts'
import type { Sources } from './edit.ts'
import type { Planner } from './planner.ts'
import { CommandTester } from './testers/command-tester.ts'
import { asObserved, type ObservedTest, type PreparedSource, type Tester } from './testers/tester.ts'
import { WarmTester } from './testers/warm-tester.ts'

const LEAST_BUDGET_MS = 5000

export interface Survey {
  tester: Tester
  tests: ObservedTest[]
  /** Tests that fail under this tester alone, and so tell nothing. */
  unreliable: ReadonlySet<string>
}

/** Mocha before version 4 joins a test's titles with spaces. */
const titles = ({ name }: ObservedTest) => name.replaceAll(' > ', ' ')

export const sameTest = (real: ObservedTest, warm: ObservedTest): boolean =>
  (real.file === null || real.file === warm.file) &&
  (`${real.name} > `.startsWith(`${warm.name} > `) ||
    real.name === titles(warm) ||
    (real.crashed && real.file !== null))

/** The harness is believed when it sees the project's code run, and the failures that the real runner saw. */
function judgeWarm(real: readonly ObservedTest[], warm: readonly ObservedTest[]): ReadonlySet<string> | null {
  const realFailures = real.filter((test) => !test.passed)
  const warmFailures = warm.filter((test) => !test.passed)
  const cutShort = realFailures.some((test) => test.crashed && test.file === null)
  const isReal = (test: ObservedTest) =>
    realFailures.some((other) => sameTest(other, test)) ||
    (cutShort && !real.some((other) => sameTest(other, test)))
  const unreliable = warmFailures.filter((test) => !isReal(test))
  const agreed = warmFailures.filter((test) => isReal(test) && test.seen.length > 0)
  const missed = realFailures.filter(
    (test) =>
      !test.crashed &&
      warm.some((other) => other.passed && sameTest(test, other)) &&
      !warmFailures.some((other) => sameTest(test, other)),
  )
  const neverLoaded =
    agreed.every((test) => test.id === test.file) &&
    real.some((test) => test.passed) &&
    !warm.some((test) => test.passed)
  const believable = agreed.length > missed.length && unreliable.length <= warm.length / 4 && !neverLoaded
  return believable ? new Set(unreliable.map((test) => test.id)) : null
}

async function surveyWarm(
  editSession: EditSession,
  results: CheckResult,
  sources: PreparedSource[],
  budgetMs: number,
): Promise<Survey | null> {
  const suite = await describeSuite(editSession, results)
  if (!suite) return null
  const tester = new WarmTester(editSession, suite, budgetMs)
  tester.use(sources)
  const tests = (await tester.observe(0)) ?? []
  const unreliable = judgeWarm(asObserved(results), tests)
  if (unreliable) return { tester, unreliable, tests: tests.filter((test) => !unreliable.has(test.id)) }
  await tester.close()
  return null
}

async function surveyByCommand(
  editSession: EditSession,
  planner: Planner,
  results: CheckResult,
  sources: PreparedSource[],
): Promise<Survey> {
  const tester = new CommandTester(editSession, planner, results)
  tester.use(sources)
  const probed = new Map((await tester.observe(0))?.map((test) => [test.id, test.seen]))
  // The outcomes and messages are those of the source as it is, whose lines no probe has moved.
  const tests = asObserved(results).map((test) => ({ ...test, seen: probed.get(test.id) ?? test.seen }))
  return { tester, tests, unreliable: new Set() }
}

export async function survey(
  editSession: EditSession,
  planner: Planner,
  results: CheckResult,
  texts: Sources,
  timeLimitMs: number,
): Promise<Survey> {
  const sources = await planner.call('prepare', texts)
  return (
    (await surveyWarm(editSession, results, sources, Math.max(LEAST_BUDGET_MS, timeLimitMs / 6))) ??
    surveyByCommand(editSession, planner, results, sources)
  )
}
