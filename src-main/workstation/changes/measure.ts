import type { Change } from '../../core/change.ts'
import type { FileEdit } from '../../core/revision.ts'
import type { ProofResult } from '../../proof/session.ts'
import type { WorkstationContext } from '../context.ts'
import { followVerdicts } from '../follow-ups/follow-verdicts.ts'
import { asProof } from '../jobs/proof.ts'
import { type ProofSessionOptions, withProofSession } from '../proof-session.ts'
import { stoppable } from '../stoppable.ts'
import type { Located } from './locate.ts'

export interface Measured {
  /** null when the checks were skipped. */
  proofResult: ProofResult | null
  /** Starts the mutants, once the change holds that result. */
  onKept?: (change: Change) => void
}

/** The full checks on the stack `top` against the stack `under`. None run where the project's code may not. */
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
): Promise<Measured> {
  if (!project.trusted) return { proofResult: null }
  if (!context.proof) {
    const located = { project, testCommand, vouched, ownCode }
    return asProof(context, project, (listed) => proveIfTrusted(listed, located, under, top, base))
  }
  const onProgress: ProofSessionOptions['onProgress'] = (progress) => {
    context.emit({ type: 'progress', projectPath: project.path, progress })
    const { kind, purpose, done, total } = progress
    const label = `Running the ${kind} check (${purpose})`
    context.proof?.update({
      progress: { phase: 'prove', label, done, total: total ? Math.max(done, total) : undefined },
    })
  }
  const note: ProofSessionOptions['note'] = (activity) =>
    context.emit({ type: 'check', projectPath: project.path, activity })
  const prove = (signal: AbortSignal) =>
    withProofSession(
      context,
      project,
      { signal, testCommand, vouched, ownCode, base, onProgress, note },
      async (session): Promise<Measured> => {
        const proofResult = await session.prove(under, top)
        const proved = session.groundsOf(proofResult)
        const setting = { project, testCommand, ownCode, budgetMs: session.times.mutantsMs }
        return {
          proofResult: await session.forEvidence(proofResult),
          onKept: (change) => followVerdicts(context, setting, proved ? [{ change, proved }] : []),
        }
      },
    )
  return stoppable(context, prove, project)
}
