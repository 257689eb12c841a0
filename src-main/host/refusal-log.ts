import { z } from 'zod'
import { publicMessage } from '../core/outage.ts'
import { Refusal, type RefusalCode } from '../core/refusal.ts'
import type { WorkstationContext } from '../workstation/context.ts'

/** Refusals that tell an auditor something. Typos and unknown ids do not. */
const LOGGED: RefusalCode[] = ['forbidden', 'conflict', 'unavailable']

const namesChange = z.union([
  z.object({ id: z.string() }).transform(({ id }) => id),
  z.object({ changes: z.tuple([z.object({ id: z.string() })]) }).transform(({ changes }) => changes[0].id),
])

export const isWorthLogging = (error: unknown): error is Refusal =>
  error instanceof Refusal && LOGGED.includes(error.code)

/** Names the change that it was about, if any, so that it shows in that change's timeline. */
export async function logRefusal(
  context: WorkstationContext,
  { name, attempt }: { name: string; attempt: string },
  input: unknown,
  refusal: Refusal,
) {
  const id = /^(change|gate)\./.test(name) ? namesChange.safeParse(input).data : undefined
  const change = id ? await context.gate('change.show', { id }).catch(() => null) : null
  const { maskText } = await import('../secrets/masking.ts')
  await context.report({
    action: 'action.refused',
    summary: `Refused to ${attempt}: ${await maskText(context.home, publicMessage(refusal))}`,
    changeId: change?.id ?? null,
    projectId: change?.project?.id ?? null,
    data: { useCase: name, code: refusal.code },
  })
}
