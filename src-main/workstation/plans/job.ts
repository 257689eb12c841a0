import type { Actor, Door } from '../../core/actor.ts'
import type { Decision } from '../../core/decisions/decision.ts'
import type { Plan } from '../../core/model.ts'
import { Refusal } from '../../core/refusal.ts'
import type { PlanInput } from '../../fixers/agent/api.ts'
import { preview } from '../../gate/preview.ts'
import { newMasker } from '../../secrets/masking.ts'
import type { WorkstationContext } from '../context.ts'
import { loggedAgent } from '../runs/agent.ts'
import { endpointOf } from '../settings/current.ts'
import { stoppable } from '../stoppable.ts'

/** All that a worker needs. It waits in Redis, so its text is already masked. */
export interface PlanJob {
  id: string
  caller: { actor: Actor; door: Door }
  projectId: string | null
  input: PlanInput
}

export interface MadePlan {
  plan: Plan
  decision: Decision
}

export async function makePlan(
  { id, projectId, input }: PlanJob,
  context: WorkstationContext,
): Promise<MadePlan> {
  const endpoint = await endpointOf(context)
  if (!endpoint) {
    const next = 'Start the server, or with a queue its workers, with --base-url and --model.'
    throw new Refusal('unavailable', `A plan needs a model, and none is set. ${next}`)
  }
  const masker = await newMasker(context.home, endpoint.apiKey ? [endpoint.apiKey] : [])
  const plan = await stoppable(context, async (signal) =>
    (await loggedAgent(context, { endpoint, masker, signal, ids: { projectId } })).plan(input),
  )
  // Not through `context.gate`: an agent may not try paths at will, and may still have its own plan's decision.
  const asked = preview.input.parse({
    projectId,
    paths: plan.files,
    commands: plan.commands,
    modelRisk: plan.risk,
  })
  const decision = await preview.handler(asked, context)
  const { mode, score } = decision
  await context.record({
    action: 'plan.made',
    summary: `Made a plan. The gate expects: ${mode.replace('_', ' ')}, score ${score}`,
    projectId,
    data: { planId: id, model: endpoint.model, paths: asked.paths, mode, score },
  })
  return { plan, decision }
}
