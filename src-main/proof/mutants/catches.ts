import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { withStep } from '../../core/edits/edit-stack.ts'
import type { Survivor } from '../../core/evidence.ts'
import { Refusal } from '../../core/refusal.ts'
import { EXECUTABLE_FILE, type FileEdit, REGULAR_FILE } from '../../core/revision.ts'
import type { ProofSession } from '../session.ts'
import { survivorEdit } from './survivor.ts'

/** Whether a test that passes on the stack `top`, which the workspace holds, fails with the mutant. */
export async function catchesSurvivor(
  session: ProofSession,
  top: readonly FileEdit[],
  survivor: Survivor,
): Promise<boolean> {
  const { workspace, times } = session
  const { path, line } = survivor
  const next = await workspace.read(path)
  const fault =
    next &&
    survivorEdit(survivor, {
      next,
      mode: (await stat(join(workspace.root, path))).mode & 0o111 ? EXECUTABLE_FILE : REGULAR_FILE,
    })
  if (!fault)
    throw new Refusal(
      'conflict',
      `${path}:${line} has changed since its mutants ran. Prove the change again.`,
    )
  const { verdict } = await session.prove(top, withStep(top, [fault]), { draft: true, quick: times.slow })
  return verdict.regressed.length > 0
}
