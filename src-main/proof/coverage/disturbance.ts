import { type CheckResult, testCheckOf } from '../../core/check.ts'
import { type CachedCheckRunner, inFiles, type Measurement } from '../cached-check-runner.ts'

/** With these, a test that fails half the time passes for one that measuring breaks in at most 1 proof of 500. */
const ROUNDS = 4

const hasStatus = (runs: CheckResult[], wanted: string) => (id: string) => {
  const results = runs.flatMap(({ tests }) => tests.filter((test) => test.id === id))
  return results.length > 0 && results.every(({ status }) => status === wanted)
}

/**
 * Whether a test fails only while coverage is measured, as one may that looks at its environment. Nothing runs
 * unless the usual repeats of a regression, which are not measured, have all passed.
 */
export async function isDisturbed(
  checks: CachedCheckRunner,
  after: Measurement,
  regressed: string[],
): Promise<boolean> {
  const { coverage } = after
  const tests = testCheckOf(after.checks)?.tests ?? []
  let suspects = regressed.filter(hasStatus(coverage?.plainRepeats ?? [], 'passed'))
  for (const lines of [coverage?.request, undefined])
    for (let round = 0; round < ROUNDS && suspects.length > 0; round++) {
      const only = inFiles(tests.filter(({ id }) => suspects.includes(id)))
      const runs = await checks.again(after, only, {
        lines,
        purpose: 'again, to see if measuring breaks a test',
      })
      suspects = suspects.filter(hasStatus(runs, lines ? 'failed' : 'passed'))
    }
  return suspects.length > 0
}
