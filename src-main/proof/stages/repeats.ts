// Runs again the tests that a verdict rests on.
import { type CheckResult, couldNotRun } from '../../core/check.ts'
import { disagreements, inFiles } from '../cached-check-runner.ts'
import { passed, type StageInput, withIds } from './stage.ts'

/**
 * A test that fails only sometimes has still regressed, unless it does so on the old code too. Gives the old
 * code's fresh result if its tests no longer run, as when a service went down.
 */
export async function repeatRegressions(
  input: StageInput,
  regressed: string[],
): Promise<CheckResult | undefined> {
  const { checks, before, after, oldResults, newResults, reportedOld, identity } = input
  const known = withIds(oldResults, regressed)
  if (known.length === 0) return undefined
  const only = inFiles(known)
  const onNewCode = await checks.again(after, only, { atMost: 2, withinMs: 500 })
  const unsteady = withIds(newResults, disagreements(after, onNewCode)).filter(({ id }) =>
    regressed.includes(id),
  )

  const newId = (id: string) => identity.renames.get(id)?.id ?? id
  const asReported = reportedOld.tests.filter(({ id }) => regressed.includes(newId(id)))
  const isOpen = () => unsteady.some(({ id }) => !checks.flaky.has(id))
  const deadline = Date.now() + 20_000
  for (let round = 0; round === 0 || (isOpen() && round < 12 && Date.now() < deadline); round++) {
    const onOldCode = await checks.again(before, inFiles(asReported), {
      atMost: 2,
      withinMs: round === 0 ? 500 : 0,
    })
    if (onOldCode.some(couldNotRun)) return onOldCode.find(couldNotRun)
    for (const id of disagreements(before, onOldCode)) checks.flaky.add(newId(id))
  }
  return undefined
}

/** A fix that passed once may have been lucky. */
export async function repeatFixes({ checks, after, newResults }: StageInput, fixed: string[]): Promise<void> {
  const tests = withIds(newResults, fixed).filter(passed)
  if (tests.length === 0) return
  const runs = await checks.again(after, inFiles(tests), { atMost: 3, withinMs: 300 })
  for (const id of disagreements(after, runs)) if (fixed.includes(id)) checks.flaky.add(id)
}
