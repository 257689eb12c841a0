import type { Order } from '../../core/job.ts'
import { Refusal } from '../../core/refusal.ts'
import { maskText } from '../../secrets/masking.ts'
import type { Writer } from '../../store/store.ts'
import { answerQuestion } from '../agents/questions.ts'
import type { ActiveRun } from './active-run.ts'

/** Whoever gave the order, in this process or another, has been checked there. */
export async function obey(run: ActiveRun, order: Order, by: Writer): Promise<void> {
  if (order.kind === 'cancel') return run.cancel(by)
  if (order.kind === 'confirmPlan') return run.planConfirmed.resolve()
  if (order.kind === 'answer') return answerQuestion(run, order.questionId, order.optionId)
  if (!run.agent)
    throw new Refusal('invalid', 'No model is working in this run yet, so there is nobody to tell.')
  run.agent.steer(order.text)
  run.note({ kind: 'user', outcome: 'ok', text: await maskText(run.context.home, order.text) })
}
