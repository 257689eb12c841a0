import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import { maskRevision, newMasker } from '../../secrets/masking.ts'
import { someId, someText, workstationUseCase } from '../context.ts'
import { loggedAgent } from '../runs/agent.ts'
import { endpointOf } from '../settings/current.ts'
import { revisionToRead } from './current-edits.ts'

const section = (heading: string, lines: string[]) =>
  lines.length > 0 ? [`${heading}\n${lines.map((line) => `- ${line}`).join('\n')}`] : []

function decisionsOwnWords({ decision, requirements }: Change): string {
  const raising = decision.factors.filter(({ points }) => points > 0).toSorted((a, b) => b.points - a.points)
  const unmet = requirements.filter(({ met }) => !met).map(({ detail }) => detail)
  return [
    "No model is set, so this is the decision's own explanation.",
    ...section('Why:', decision.rationale),
    ...section(
      'What raises the score:',
      raising.map(({ label, points, detail }) => `${label} (+${points}): ${detail}`),
    ),
    ...section('Next steps:', unmet.length > 0 ? unmet : ['Nothing more is needed.']),
  ].join('\n\n')
}

export const ask = workstationUseCase({
  summary: "Ask about a change's decision, evidence and policy. The answer can't act.",
  attempt: 'answer a question about a change',
  needs: 'read',
  input: z.object({
    id: someId,
    question: someText,
    history: z
      .array(z.object({ role: z.enum(['user', 'assistant']), text: z.string().max(50_000) }))
      .max(100)
      .default([]),
  }),
  async handler({ id, question, history }, context): Promise<{ answer: string; by: 'model' | 'decision' }> {
    const change = await context.gate('change.show', { id })
    const endpoint = await endpointOf(context)
    if (!endpoint) return { answer: decisionsOwnWords(change), by: 'decision' }
    const projectId = change.project?.id ?? null
    const { policy } = await context.gate('policy.show', { projectId })
    const masker = await newMasker(context.home)
    const { diff } = await maskRevision(masker, await revisionToRead(context, change))
    const agent = await loggedAgent(context, {
      endpoint,
      masker,
      signal: context.signal,
      ids: { projectId, changeId: change.id },
    })
    return { answer: await agent.answer({ question, history, change, policy, diff }), by: 'model' }
  },
})
