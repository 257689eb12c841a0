import { once } from 'node:events'
import { z } from 'zod'
import { someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { liveJobs, untilEnded } from '../jobs/live.ts'
import { give } from '../jobs/orders.ts'

export { compare } from './compare.ts'

const show = ({ gate }: WorkstationContext, id: string) => gate('change.show', { id })

const elsewhere = async ({ store, home, jobs }: WorkstationContext, changeId: string) =>
  (await liveJobs(store.db, home)).filter(
    ({ id, mutants }) => mutants?.changeId === changeId && !jobs.own.has(id),
  )

export const status = workstationUseCase({
  summary: "Say how far a change's mutants are, or null if no process is running any.",
  attempt: "follow a change's mutants",
  needs: 'read_own',
  input: z.object({ id: someId }),
  async handler(input, context) {
    const { id } = await show(context, input.id)
    return (
      context.followUps.pending.get(id)?.progress ?? (await elsewhere(context, id)).at(-1)?.mutants ?? null
    )
  },
})

export const wait = workstationUseCase({
  summary: 'Wait for the mutants that any process is running for a change, and show the change.',
  attempt: "follow a change's mutants",
  needs: 'read_own',
  input: z.object({ id: someId, waitSeconds: z.int().min(0).max(86_400).optional() }),
  async handler({ id, waitSeconds }, context) {
    const change = await show(context, id)
    const limits = waitSeconds === undefined ? [] : [AbortSignal.timeout(waitSeconds * 1000)]
    const over = AbortSignal.any([context.signal, ...limits])
    const pending = context.followUps.pending.get(change.id)
    if (pending && !over.aborted) await Promise.race([pending.ended.promise, once(over, 'abort')])
    for (const job of pending ? [] : await elsewhere(context, change.id))
      await untilEnded(context, job.id, over).catch((error: unknown) => over.aborted || Promise.reject(error))
    return show(context, change.id)
  },
})

export const cancel = workstationUseCase({
  summary: "Stop a change's mutants. Its verdict stays, with the results of those that were tried.",
  attempt: "stop a change's mutants",
  needs: 'run',
  input: z.object({ id: someId }),
  async handler(input, context) {
    const { id } = await show(context, input.id)
    context.followUps.pending.get(id)?.stop.abort()
    for (const job of await elsewhere(context, id)) await give(context, job, { kind: 'cancel' })
  },
})
