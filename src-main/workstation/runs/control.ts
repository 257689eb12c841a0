import { z } from 'zod'
import { isRun, type Order } from '../../core/job.ts'
import { Refusal } from '../../core/refusal.ts'
import { whyNotDirect } from '../../core/run.ts'
import { maskText } from '../../secrets/masking.ts'
import { someId, someText, type WorkstationContext, workstationUseCase } from '../context.ts'
import { liveJob } from '../jobs/live.ts'
import { give, hasEnded } from '../jobs/orders.ts'

async function direct(context: WorkstationContext, id: string, order: Order): Promise<void> {
  const job = await liveJob(context, id)
  if (!job || !isRun(job)) throw hasEnded()
  const forbidden = whyNotDirect(job, context.actor.id)
  if (forbidden) throw new Refusal('forbidden', forbidden)
  await give(context, job, order)
}

export const confirmPlan = workstationUseCase({
  summary: 'Let a task go on with its plan.',
  attempt: 'confirm a plan',
  needs: 'run',
  input: z.object({ id: someId }),
  handler: ({ id }, context) => direct(context, id, { kind: 'confirmPlan' }),
})

export const answer = workstationUseCase({
  summary: "Answer an outside agent's request for permission. Without an option, it is turned down.",
  attempt: 'answer an agent',
  needs: 'run',
  input: z.object({ id: someId, questionId: someId, optionId: z.string().optional() }),
  handler: ({ id, ...given }, context) => direct(context, id, { kind: 'answer', ...given }),
})

export const steer = workstationUseCase({
  summary: 'Tell a running agent something. It reads it before its next reply.',
  attempt: 'steer the agent',
  needs: 'run',
  input: z.object({ id: someId, text: someText }),
  async handler({ id, text }, context) {
    // On its way to another process it passes through the store, which holds no secret of a message.
    const sent = context.jobs.own.has(id) ? text : await maskText(context.home, text)
    await direct(context, id, { kind: 'steer', text: sent })
  },
})
