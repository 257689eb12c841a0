import type { FileEdit } from '../../core/revision.ts'
import type { ProofResult } from '../../proof/session.ts'
import type { WorkstationContext } from '../context.ts'
import { type ProofSessionOptions, withProofSession } from '../proof-session.ts'
import { stoppable } from '../stoppable.ts'
import type { Located } from './locate.ts'

/** The full checks on the stack `top` against the stack `under`, or null where the project's code may not run. */
export async function proveIfTrusted(
  context: WorkstationContext,
  {
    project,
    testCommand,
    vouched,
    ownCode,
  }: Omit<Located, 'conversation'> & Pick<ProofSessionOptions, 'vouched' | 'ownCode'>,
  under: readonly FileEdit[],
  top: readonly FileEdit[],
  base: readonly FileEdit[] = [],
): Promise<ProofResult | null> {
  if (!project.trusted) return null
  const onProgress: ProofSessionOptions['onProgress'] = (progress) =>
    context.emit({ type: 'progress', projectPath: project.path, progress })
  const note: ProofSessionOptions['note'] = (activity) =>
    context.emit({ type: 'check', projectPath: project.path, activity })
  return stoppable(
    context,
    (signal) =>
      withProofSession(
        context,
        project,
        { signal, testCommand, vouched, ownCode, base, onProgress, note },
        (session) => session.prove(under, top),
      ),
    project,
  )
}
