import type { Project } from '../../core/project.ts'
import type { WorkstationContext } from '../context.ts'
import { cancellation } from './orders.ts'

/** Lists a proof while `work` goes on, so that any process can see and cancel it. Within one, it is that proof. */
export async function asProof<T>(
  context: WorkstationContext,
  project: Project,
  work: (context: WorkstationContext) => Promise<T>,
): Promise<T> {
  if (context.proof) return work(context)
  const cancel = new AbortController()
  const progress = { phase: 'prove', label: 'Setting up the checks' } as const
  const proof = context.jobs.begin(context, project, { kind: 'proof', progress }, (_order, by) =>
    cancel.abort(cancellation('proof', context, by)),
  )
  try {
    await proof.listed
    return await work({ ...context, proof, signal: AbortSignal.any([context.signal, cancel.signal]) })
  } finally {
    await proof.end()
  }
}
