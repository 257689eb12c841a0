import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { maskText } from '../../secrets/masking.ts'
import { answerQuestion } from '../agents/questions.ts'
import { someId, someText, type WorkstationContext, workstationUseCase } from '../context.ts'
import type { ActiveRun } from './active-run.ts'

function activeRun({ runs }: WorkstationContext, id: string): ActiveRun {
  const run = runs.get(id)
  if (!run) throw new Refusal('not_found', 'That run has ended, or another process is running it.')
  return run
}

function ownRun(context: WorkstationContext, id: string): ActiveRun {
  const run = activeRun(context, id)
  const { requester } = run.state
  if (requester !== context.actor.id)
    throw new Refusal('forbidden', `Only ${requester}, who started this run, may direct it.`)
  return run
}

export const cancel = workstationUseCase({
  summary: 'Stop a run. The changes that it has proved stay.',
  attempt: 'cancel a run',
  needs: 'run',
  input: z.object({ id: someId }),
  async handler({ id }, context) {
    const run = activeRun(context, id)
    run.cancel()
    await run.ended
  },
})

export const confirmPlan = workstationUseCase({
  summary: 'Let a task go on with its plan.',
  attempt: 'confirm a plan',
  needs: 'run',
  input: z.object({ id: someId }),
  handler: async ({ id }, context) => ownRun(context, id).planConfirmed.resolve(),
})

export const answer = workstationUseCase({
  summary: "Answer an outside agent's request for permission. Without an option, it is turned down.",
  attempt: 'answer an agent',
  needs: 'run',
  input: z.object({ id: someId, questionId: someId, optionId: z.string().optional() }),
  handler: async ({ id, questionId, optionId }, context) =>
    answerQuestion(ownRun(context, id), questionId, optionId),
})

export const steer = workstationUseCase({
  summary: 'Tell a running agent something. It reads it before its next reply.',
  attempt: 'steer the agent',
  needs: 'run',
  input: z.object({ id: someId, text: someText }),
  async handler({ id, text }, context) {
    const run = ownRun(context, id)
    if (!run.agent)
      throw new Refusal('invalid', 'No model is working in this run yet, so there is nobody to tell.')
    run.agent.steer(text)
    run.note({ kind: 'user', outcome: 'ok', text: await maskText(context.home, text) })
  },
})
