// New tests that run the new code, and pass however it is broken.
import type { Suspect } from '../../analysis/shortcuts/suspect.ts'
import { testCheckOf } from '../../core/check.ts'
import { mutantsOfStep } from '../mutants/plan.ts'
import { withIds } from '../stages/stage.ts'
import type { Proving } from './proving.ts'

/** Only some mutants are tried, so a test is blamed only if most of them are on the lines that it ran. */
export async function blindTests({ after, step, edits, verdict, unconvincing }: Proving): Promise<Suspect[]> {
  const results = testCheckOf(after.checks)
  if (!results || !edits || verdict.proof !== 'passing' || unconvincing.length === 0) return []
  const mutants = await mutantsOfStep(step, edits.split.code, false)
  const runners = mutants.map(({ source, line }) => after.coverage?.testsOn(source.path, line))
  return withIds(results, unconvincing).flatMap((test): Suspect[] => {
    const source = edits.pairOf(test, 'after')?.after
    const met = runners.filter(
      (ran) => ran?.tests.some(({ id }) => id === test.id) || ran?.files.includes(test.file ?? ''),
    )
    if (!source || 2 * met.length <= mutants.length) return []
    const reason = 'This new test runs the new code, and passes with every fault that was put into it.'
    return [{ kind: 'empty-test', path: source.path, line: source.firstLine, reason, when: 'nothing' }]
  })
}
