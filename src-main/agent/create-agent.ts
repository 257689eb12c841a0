import { Refusal } from '../core/refusal.ts'
import { traced } from '../core/tracing.ts'
import type { Agent, AgentOptions } from './api.ts'
import { OverBudget } from './budget.ts'
import { Channel } from './channel.ts'
import { answerQuestion } from './governance.ts'
import { makePlan } from './planning/make-plan.ts'
import { estimateReview } from './review/reading-list.ts'
import { review } from './review/review.ts'
import { work } from './task.ts'

/** For the jobs that have no Outcome to name their end in. */
function refuseOverBudget(error: unknown): never {
  throw error instanceof OverBudget ? new Refusal('unavailable', error.message, { cause: error }) : error
}

export function createAgent(options: AgentOptions): Agent {
  const channel = new Channel(options)
  const invoke = <T>(name: string, job: () => Promise<T>) => {
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': name,
      'gen_ai.provider.name': options.endpoint.provider,
      'gen_ai.request.model': options.endpoint.model,
    }
    return traced(`invoke_agent ${name}`, attributes, () => channel.meter.timed(job))
  }
  return {
    review: (bench, input) => invoke('review', () => review(channel, bench, input)),
    plan: (input) => invoke('plan', () => makePlan(channel, input)).catch(refuseOverBudget),
    work: (bench, input) => invoke('task', () => work(channel, bench, input)),
    answer: (question) =>
      invoke('governance', () => answerQuestion(channel, question)).catch(refuseOverBudget),
    steer: (text) => void channel.steering.push(text),
    usage: () => channel.meter.usage,
    estimateReview: (files) => estimateReview(options, files),
  }
}
