import type { TestResult } from '../../core/check.ts'
import { withStep } from '../../core/edits/edit-stack.ts'
import { addedLineNumbers } from '../../core/edits/line-diff.ts'
import { languageOf } from '../../languages/tokens.ts'
import type { Measurement } from '../cached-check-runner.ts'
import { diagnosticsIn, isAbout } from '../cases/diagnostics.ts'
import { comesFrom } from '../cases/ownership.ts'
import type { StageInput } from './stage.ts'

/** Importing something new checks nothing about it. */
const importError =
  /cannot find (module|implementation)|no exported member|Module "[^"]*" has no attribute|could not be resolved|unknown import symbol/i

const typecheckOf = ({ checks }: Measurement) => checks.find(({ kind }) => kind === 'typecheck')

/**
 * The new tests that only the type check fails on the old code. `candidates` pass there when they are run.
 * A file of type tests that no runner reports counts as one test, `PATH > types`.
 */
export async function failedByTypes(input: StageInput, candidates: TestResult[]): Promise<string[]> {
  const { checks, before, after, edits, newResults } = input
  const now = typecheckOf(after)
  if (now?.outcome !== 'passed' && now?.outcome !== 'failed') return []
  const remaining = diagnosticsIn(now.output)
  const weakened = edits.weakenedFiles
  const isTypeTest = (path: string) =>
    !weakened.has(path) && !newResults.tests.some((test) => comesFrom(test, path))
  const files = edits.split.testFiles.filter(
    ({ path, next }) =>
      next &&
      languageOf(path) &&
      !remaining.some((error) => isAbout(error, path)) &&
      (isTypeTest(path) || candidates.some((test) => comesFrom(test, path))),
  )
  if (files.length === 0 || (now.outcome === 'failed' && remaining.length === 0)) return []
  const corner = await checks.types(withStep(before.edits, edits.split.tests), 'new tests on the old code')
  const errors = diagnosticsIn(typecheckOf(corner)?.output ?? '').filter(
    ({ message }) => !importError.test(message),
  )
  return files.flatMap((edit) => {
    const added = addedLineNumbers(edit)
    const lines = errors
      .filter((error) => isAbout(error, edit.path) && added.has(error.line))
      .map(({ line }) => line)
    if (lines.length > 0 && isTypeTest(edit.path)) return [`${edit.path} > types`]
    return candidates.flatMap((test) => {
      const source = edits.pairOf(test, 'after')?.after
      const holdsOne =
        source?.path === edit.path &&
        lines.some((line) => line >= source.firstLine && line <= source.lastLine)
      return holdsOne ? [test.id] : []
    })
  })
}
