import { bytesOf } from '../../core/bytes.ts'
import { type CheckResult, testCheckOf, type TestResult } from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import { hunksOf } from '../../core/edits/line-diff.ts'
import type { FileEdit } from '../../core/revision.ts'
import { mutantsOf, withMutant } from '../../languages/mutants.ts'
import { splitTests } from '../../languages/test-cases/embedded.ts'
import type { Selection } from '../cached-check-runner.ts'
import { diagnosticsIn, isAbout } from '../cases/diagnostics.ts'
import { alignedTo } from '../cases/identity.ts'
import { namesOnlyIn } from '../cases/names.ts'
import { textIn } from '../cases/split-step.ts'
import { byId, failed, type StageInput } from './stage.ts'

const MOST_MUTANTS = 10

/** Further faults on one line say less than a first on another. */
const REPEATED_LINE = 2

/** A run of changed lines that names nothing new which the tests use is less likely to be reached. */
const NOT_NAMED = 3

/** Each as an edit of the new code, with the likeliest to be caught first. */
function mutatedFiles({ step, edits }: StageInput, tests: TestResult[]): (() => FileEdit)[] {
  const used = new Set(tests.flatMap((test) => [...(edits.pairOf(test, 'after')?.after?.uses ?? [])]))
  const wanted = namesOnlyIn('next', edits.split.code).intersection(used)
  const code = new Set(edits.split.code.map(({ path }) => path))
  const ranked = step
    .filter(({ path, next }) => next && code.has(path))
    .flatMap((edit) => {
      const [before, after] = [
        splitTests(edit.path, textIn(edit.base)),
        splitTests(edit.path, textIn(edit.next)),
      ]
      const lines = after.code.split('\n')
      const penalties = new Map<number, number>()
      for (const { newStart, newLines } of hunksOf({
        ...edit,
        base: bytesOf(before.code),
        next: bytesOf(after.code),
      })) {
        const words =
          lines
            .slice(newStart - 1, newStart - 1 + newLines)
            .join(' ')
            .match(/[\w$]+/g) ?? []
        const penalty = words.some((word) => wanted.has(word)) ? 0 : NOT_NAMED
        for (let line = newStart; line < newStart + newLines; line++) penalties.set(line, penalty)
      }
      return mutantsOf(edit.path, after.code, new Set(penalties.keys()))
        .toSorted((a, b) => a.rank - b.rank)
        .map((mutant) => {
          const penalty = penalties.get(mutant.line)!
          penalties.set(mutant.line, penalty + REPEATED_LINE)
          const build = () => ({
            ...edit,
            base: edit.next,
            baseMode: edit.mode,
            next: bytesOf(withMutant(after.code, mutant) + after.tests),
          })
          return { order: mutant.rank + penalty, build }
        })
    })
  return ranked.sort((a, b) => a.order - b.order).map(({ build }) => build)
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
    if (result) return failed(result) && !/SyntaxError|Couldn't compile/.test(result.message ?? '')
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
  for (const build of mutatedFiles(input, tests).slice(0, MOST_MUTANTS)) {
    const edit = build()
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
