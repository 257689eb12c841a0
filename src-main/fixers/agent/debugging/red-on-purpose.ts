import type { EditSession, Trial } from '../../../core/ports.ts'
import { isOnlyTests } from '../../edit-guards.ts'

export const RED_ON_PURPOSE =
  'Your new test fails, as it should before the fix. If it fails because of the bug, now fix the code with edit_file.'

/** The open edits only add tests, and all that is held against them is that those fail: the bug is reproduced. */
export async function isRedOnPurpose(editSession: EditSession, trial: Trial | null): Promise<boolean> {
  if (!trial) return false
  const { regressed, faults, vanished } = trial.verdict
  const old = new Set(editSession.currentTests()?.tests.map(({ id }) => id))
  const onlyNew = regressed.length > 0 && regressed.every((id) => !old.has(id))
  return (
    onlyNew && faults.length + vanished.length === 0 && (await editSession.openEdits()).every(isOnlyTests)
  )
}
