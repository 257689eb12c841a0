import { Refusal } from '../../core/refusal.ts'
import { traced } from '../../core/tracing.ts'
import type { Agent, AgentOptions } from './api.ts'
import { OverBudget } from './budget.ts'
import { answerQuestion } from './governance.ts'
import { ModelSession } from './model-session.ts'
import { makePlan } from './planning/make-plan.ts'
import { estimateReview } from './review/reading-list.ts'
import { review } from './review/review.ts'
import { work } from './task.ts'

/** For the jobs that have no Outcome to name their end in. */
function refuseOverBudget(error: unknown): never {
  throw error instanceof OverBudget ? new Refusal('unavailable', error.message, { cause: error }) : error
}

export function createAgent(options: AgentOptions): Agent {
  const modelSession = new ModelSession(options)
  const invoke = <T>(name: string, job: () => Promise<T>) => {
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': name,
      'gen_ai.provider.name': options.endpoint.provider,
      'gen_ai.request.model': options.endpoint.model,
    }
    return traced(`invoke_agent ${name}`, attributes, () => modelSession.meter.timed(job))
  }
  return {
    model: options.endpoint.model,
    review: (editSession, input) => invoke('review', () => review(modelSession, editSession, input)),
    plan: (input, reading) =>
      invoke('plan', () => makePlan(modelSession, input, reading)).catch(refuseOverBudget),
    work: (editSession, input) => invoke('task', () => work(modelSession, editSession, input)),
    answer: (question) =>
      invoke('governance', () => answerQuestion(modelSession, question)).catch(refuseOverBudget),
    steer: (text) => void modelSession.steering.push(text),
    usage: () => modelSession.meter.usage,
    estimateReview: (files) => estimateReview(options, files),
  }
}
