import { once } from 'node:events'
import { z } from 'zod'
import { someId, type WorkstationContext, workstationUseCase } from '../context.ts'

const show = ({ gate }: WorkstationContext, id: string) => gate('change.show', { id })

export const status = workstationUseCase({
  summary: "Say how far a change's mutants are, or null if this process is running none.",
  attempt: "follow a change's mutants",
  needs: 'read_own',
  input: z.object({ id: someId }),
  handler: async ({ id }, context) =>
    context.mutants.pending.get((await show(context, id)).id)?.progress ?? null,
})

export const wait = workstationUseCase({
  summary: 'Wait for the mutants that this process is running for a change, and show the change.',
  attempt: "follow a change's mutants",
  needs: 'read_own',
  input: z.object({ id: someId, waitSeconds: z.int().min(0).max(86_400).optional() }),
  async handler({ id, waitSeconds }, context) {
    const change = await show(context, id)
    const limits = waitSeconds === undefined ? [] : [AbortSignal.timeout(waitSeconds * 1000)]
    const over = AbortSignal.any([context.signal, ...limits])
    const pending = context.mutants.pending.get(change.id)
    if (pending && !over.aborted) await Promise.race([pending.ended.promise, once(over, 'abort')])
    return show(context, change.id)
  },
})

export const cancel = workstationUseCase({
  summary: "Stop a change's mutants. Its verdict stays, with the results of those that were tried.",
  attempt: "stop a change's mutants",
  needs: 'run',
  input: z.object({ id: someId }),
  async handler({ id }, context) {
    context.mutants.pending.get((await show(context, id)).id)?.stop.abort()
  },
})
