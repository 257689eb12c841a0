// Only the project's real checks decide whether a fix is kept.
import { bytesOf } from '../../core/bytes.ts'
import type { Verdict } from '../../core/evidence.ts'
import type { Draft, EditSession } from '../../core/ports.ts'
import { explainTogether } from './explain.ts'

export interface Step {
  path: string
  /** The file with this fix and those before it. */
  text: string
  draft: Draft
}

/** Mending a crash may uncover another bug's failures. That proves nothing yet, but more tests pass. */
function isProgress({ proof, coarse, before, after }: Verdict): boolean {
  if (proof !== 'passing') return proof === 'proven'
  return (
    coarse ||
    (before !== null &&
      after !== null &&
      (after.passed > before.passed || after.loadErrors < before.loadErrors))
  )
}

/** Keeps each step as a change, joined to the next if it shows nothing alone. Returns how far it got. */
export async function confirm(
  editSession: EditSession,
  steps: readonly Step[],
): Promise<{ steps: number; changes: number }> {
  const kept = { steps: 0, changes: 0 }
  let reasons: string[] = []
  for (const [index, { path, text }] of steps.entries()) {
    await editSession.workspace.write(path, bytesOf(text))
    const { verdict } = await editSession.trial()
    reasons = verdict.reasons
    if (!isProgress(verdict)) continue
    await editSession.keep(explainTogether(steps.slice(kept.steps, index + 1).map(({ draft }) => draft)))
    kept.steps = index + 1
    kept.changes++
  }
  const dropped = steps[kept.steps]
  if (dropped) {
    await editSession.discard()
    editSession.note({
      kind: 'step',
      outcome: 'failed',
      text: `Dropped "${dropped.draft.title}"`,
      detail: reasons.join(' '),
    })
  }
  return kept
}
