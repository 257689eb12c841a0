// The old code under the new tests: does a new test notice the old fault?
import { type CheckResult, testCheckOf, type TestResult } from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import { filesOf, type Selection } from '../cached-check-runner.ts'
import { saysWrongType } from '../cases/diagnostics.ts'
import { alignedTo } from '../cases/identity.ts'
import { missesOneOf, namesOnlyIn, saysMissing } from '../cases/names.ts'
import { catchersOfAMutant } from './mutants.ts'
import { byId, failed, idsOf, loadErrorOf, passed, type StageInput } from './stage.ts'
import { failedByTypes } from './types.ts'

export interface NewTestsFindings {
  /** They fail on the old code, and pass on the new. */
  proving: string[]
  /** They can't run on the old code, and caught no mutant of the new. */
  unconvincing: string[]
}

/** More are not worth naming one by one. */
const MOST_CASES = 200

type OnOldCode = 'passes' | 'fails' | 'calls-something-new'

function outcomesOf({ edits, oldResults }: StageInput, run: CheckResult): (test: TestResult) => OnOldCode {
  const results = byId(run.tests)
  const newNames = namesOnlyIn('next', edits.split.code)
  const oldFiles = edits.split.code.filter(({ base }) => base !== null).map(({ path }) => path)
  return (test) => {
    const result = results.get(test.id)
    if (result && failed(result))
      return missesOneOf(result.message ?? '', newNames) ? 'calls-something-new' : 'fails'
    if (result) return 'passes'
    const error = loadErrorOf(run, test)
    if (error === null || saysMissing(error) || run.outcome === 'timed_out') return 'calls-something-new'
    const oldCodeThrew =
      oldFiles.some((path) => error.includes(path)) ||
      oldResults.loadErrors.some(({ file }) => file === test.file)
    return oldCodeThrew || saysWrongType(error) ? 'fails' : 'calls-something-new'
  }
}

async function passWithoutBuild({ checks, after }: StageInput, tests: TestResult[], only: Selection) {
  const run = testCheckOf((await checks.tests(after.edits, 'new tests without the build', only)).checks)!
  const results = byId(run.tests)
  return tests.every(({ id }) => results.get(id)?.status === 'passed')
}

async function tryOnOldCode(input: StageInput, candidates: TestResult[], only: Selection, mutants: boolean) {
  const { checks, before, edits, newResults } = input
  const corner = withStep(before.edits, edits.split.tests)
  // A new module's own tests, and new examples in documentation, have no old code to be put beside.
  const run =
    edits.split.tests.length === 0
      ? input.oldResults
      : alignedTo(
          newResults,
          testCheckOf((await checks.tests(corner, 'new tests on the old code', only)).checks)!,
        )
  const {
    fails = [],
    passes = [],
    'calls-something-new': doubtful = [],
  } = Object.groupBy(candidates, outcomesOf(input, run))
  if (fails.length > 0 || !mutants) return { noticing: fails, doubtful: [], passes }
  if (doubtful.length > 0 && only?.withoutBuild && !(await passWithoutBuild(input, doubtful, only)))
    return { noticing: [], doubtful: [], passes }
  const noticing = doubtful.length > 0 ? await catchersOfAMutant(input, doubtful, only) : []
  return { noticing, doubtful, passes }
}

/**
 * The cheapest first. A test that needs its neighbours, or the build, gives the same result without them on any
 * code. So each is tried on both the old and the new, and only a difference counts.
 */
function selectionsFor({ checks, newResults, identity }: StageInput, candidates: TestResult[]): Selection[] {
  if (checks.isQuick(newResults) || candidates.some(({ file }) => file === null)) return [undefined]
  const files = { testFiles: filesOf(candidates), changedFiles: [] }
  if (candidates.length > MOST_CASES || candidates.some(({ id }) => identity.unstable.has(id))) return [files]
  const cases = { ...files, testFiles: [], cases: candidates }
  return [
    ...(checks.setup.runner.kinds.includes('build') ? [{ ...cases, withoutBuild: true as const }] : []),
    cases,
    files,
  ]
}

/** `tries` names the dearer ways to a proof that may be taken when no test plainly fails on the old code. */
export async function newTestsStage(
  input: StageInput,
  candidates: TestResult[],
  tries: { mutants: boolean; types: boolean },
): Promise<NewTestsFindings> {
  const { checks, after } = input
  let passingOnOldCode: TestResult[] = []
  let findings: NewTestsFindings = { proving: [], unconvincing: [] }
  for (const only of candidates.length > 0 ? selectionsFor(input, candidates) : []) {
    const { noticing, doubtful, passes } = await tryOnOldCode(input, candidates, only, tries.mutants)
    passingOnOldCode = passes
    findings = { proving: [], unconvincing: noticing.length > 0 ? [] : idsOf(doubtful) }
    if (noticing.length === 0 && only?.withoutBuild && doubtful.length === 0) continue
    if (noticing.length === 0) break
    const runs = await checks.again(after, only, { atMost: 3, withinMs: 300 })
    const passesAgain = (test: TestResult) =>
      runs.every(({ tests }) => tests.some((other) => other.id === test.id && passed(other)))
    findings.proving = idsOf(noticing.filter(passesAgain))
    if (findings.proving.length === noticing.length) break
    if (!only?.cases) for (const test of noticing) if (!passesAgain(test)) checks.flaky.add(test.id)
  }
  if (findings.proving.length > 0 || !tries.types) return findings
  return { ...findings, proving: await failedByTypes(input, passingOnOldCode) }
}
