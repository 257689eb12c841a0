import { z } from 'zod'
import { whyNot } from '../core/approvals/roles.ts'
import { type Json, reportedActions } from '../core/audit/audit-event.ts'
import type { Masker } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { key, line } from '../gate/inputs.ts'
import { newMasker } from '../secrets/masking.ts'
import { gateUseCase } from '../use-case/use-case.ts'

const MAX_DATA_BYTES = 256 * 1024

/** All else that a workstation reports is part of running something. */
const OPEN_TO_READERS: string[] = ['export.made', 'action.refused']

async function maskStrings<Value extends Json | undefined>(
  value: Value,
  mask: Masker['mask'],
): Promise<Value> {
  if (typeof value === 'string') return (await mask(value)) as Value
  if (typeof value !== 'object' || value === null) return value
  const entries: [string, Json | undefined][] = []
  for (const [name, item] of Object.entries(value)) entries.push([name, await maskStrings(item, mask)])
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Value
}

export const recordEvent = gateUseCase({
  summary: 'Log something that happened on a workstation, in the name of the caller.',
  attempt: 'log an event',
  needs: 'read',
  withheld: true,
  input: z.object({
    event: z.object({
      action: z.enum(reportedActions),
      summary: line(4000).min(1),
      projectId: key.nullish(),
      changeId: key.nullish(),
      runId: key.nullish(),
      data: z.record(z.string(), z.json().optional()).default({}),
    }),
  }),
  async handler({ event }, context) {
    const forbidden = OPEN_TO_READERS.includes(event.action) ? null : whyNot(context.actor, 'run')
    if (forbidden) throw new Refusal('forbidden', forbidden)
    if (Buffer.byteLength(JSON.stringify(event.data)) > MAX_DATA_BYTES)
      throw new Refusal(
        'too_large',
        `An event's data may be ${MAX_DATA_BYTES / 1024} KB at most. Send less detail.`,
      )
    const { mask } = await newMasker(context.home)
    await context.record({
      ...event,
      summary: await mask(event.summary),
      data: await maskStrings(event.data, mask),
    })
    return null
  },
})
