import { type CheckResult, testCheckOf, type TestResult } from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import { foldRenames, hunksOf } from '../../core/edits/line-diff.ts'
import { type MutantKind, withFault } from '../../languages/mutants/mutant.ts'
import { languageOf } from '../../languages/tokens.ts'
import type { Selection } from '../cached-check-runner.ts'
import { diagnosticsIn, isAbout } from '../cases/diagnostics.ts'
import { alignedTo } from '../cases/identity.ts'
import { namesOnlyIn } from '../cases/names.ts'
import { textIn } from '../cases/split-step.ts'
import { saysNotCompiled } from '../mutants/outcome.ts'
import { editOf, lineKey, mutantsOfStep, type PlacedMutant } from '../mutants/plan.ts'
import { byId, failed, type StageInput } from './stage.ts'

const MOST_MUTANTS = 10

/** Further faults on one line say less than a first on another. */
const REPEATED_LINE = 2

/** A run of changed lines that names nothing new which the tests use is less likely to be reached. */
const NOT_NAMED = 3

/** From 0, for the kinds that a test is most likely to notice and a compiler to accept. */
const ranks: Partial<Record<MutantKind, number>> = {
  value: 0,
  condition: 0,
  operator: 1,
  call: 1,
  constant: 2,
  statement: 2,
}

/** The likeliest to be caught come first. */
async function likelyMutants({ step, edits }: StageInput, tests: TestResult[]): Promise<PlacedMutant[]> {
  const used = new Set(tests.flatMap((test) => [...(edits.pairOf(test, 'after')?.after?.uses ?? [])]))
  const wanted = namesOnlyIn('next', edits.split.code).intersection(used)
  const named = new Set(
    foldRenames(step).flatMap((edit) => {
      const lines = languageOf(edit.path) ? textIn(edit.next).split('\n') : []
      return (lines.length > 0 ? hunksOf(edit) : []).flatMap(({ newStart, newLines }) => {
        const own = lines.slice(newStart - 1, newStart - 1 + newLines)
        const isNamed = own
          .join(' ')
          .match(/[\w$]+/g)
          ?.some((word) => wanted.has(word))
        return isNamed ? own.map((_, index) => `${edit.path}:${newStart + index}`) : []
      })
    }),
  )
  const rankOf = ({ kind }: PlacedMutant) => ranks[kind] ?? 3
  const mutants = (await mutantsOfStep(step, edits.split.code, false)).sort((a, b) => rankOf(a) - rankOf(b))
  const ranked = [...Map.groupBy(mutants, lineKey)].flatMap(([line, own]) =>
    own.map((mutant, turn) => ({
      mutant,
      order: rankOf(mutant) + turn * REPEATED_LINE + (named.has(line) ? 0 : NOT_NAMED),
    })),
  )
  return ranked.sort((a, b) => a.order - b.order).map(({ mutant }) => mutant)
}

/** A mutant that does not compile or load fails every test, so only an error inside a case counts. */
function catchersIn(
  { edits }: StageInput,
  run: CheckResult,
  tests: TestResult[],
  mutated: string,
): TestResult[] {
  const results = byId(run.tests)
  const errors = diagnosticsIn(run.loadErrors.map(({ message }) => message).join('\n'))
  const inTests = errors.some((error) => isAbout(error, mutated)) ? [] : errors
  return tests.filter((test) => {
    const [result, source] = [results.get(test.id), edits.pairOf(test, 'after')?.after]
    if (result) return failed(result) && !saysNotCompiled(result.message)
    return (
      source &&
      inTests.some(
        (error) =>
          isAbout(error, source.path) && error.line >= source.firstLine && error.line <= source.lastLine,
      )
    )
  })
}

/** Those of `tests` that notice the first fault in the changed lines that any of them does. */
export async function catchersOfAMutant(
  input: StageInput,
  tests: TestResult[],
  only: Selection,
): Promise<TestResult[]> {
  const { checks, after, newResults } = input
  for (const mutant of (await likelyMutants(input, tests)).slice(0, MOST_MUTANTS)) {
    const edit = editOf(mutant.source, withFault(mutant.source.text, mutant))
    const measured = await checks.tests(
      withStep(after.edits, [edit]),
      'new tests on a mutant of the new code',
      only,
    )
    const run = alignedTo(newResults, testCheckOf(measured.checks)!)
    const catchers = run.outcome === 'timed_out' ? [] : catchersIn(input, run, tests, edit.path)
    if (catchers.length > 0) return catchers
  }
  return []
}
