import { z } from 'zod'
import type { Incident } from '../core/approvals/change-state.ts'
import { Refusal } from '../core/refusal.ts'
import { maskText } from '../secrets/masking.ts'
import { readIncident, writeIncident } from '../store/gate/incident.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { line } from './inputs.ts'
import { now, record } from './record.ts'

export const showIncident = gateUseCase({
  summary: 'Show whether incident mode is on, and why.',
  attempt: 'show incident mode',
  needs: 'read_own',
  input: z.object({}),
  handler: (_, { store }) => readIncident(store.db),
})

export const setIncident = gateUseCase({
  summary: 'Switch incident mode, which stops running work and refuses runs, approvals and applies.',
  attempt: 'switch incident mode',
  needs: 'switch_incident',
  input: z.object({
    enabled: z.boolean(),
    reason: line(2000).nullish(),
    seenAt: z
      .string()
      .nullable()
      .optional()
      .describe('The `at` of the state that the caller saw. Any other is refused'),
  }),
  async handler({ enabled, seenAt, ...input }, context): Promise<Incident> {
    const reason = await maskText(context.home, input.reason)
    return context.write(async (tx) => {
      const current = await readIncident(tx.db)
      if (seenAt !== undefined && seenAt !== current.at) {
        const what = current.enabled ? 'started' : 'ended'
        throw new Refusal(
          'conflict',
          `Incident mode was ${what} by ${current.actor} meanwhile, and stays as it is now.`,
        )
      }
      const newReason = enabled && reason !== '' && reason !== current.reason
      if (current.enabled === enabled && !newReason) return current
      const incident = { enabled, reason, actor: context.actor.id, at: now() }
      await writeIncident(tx.db, incident)
      const state = enabled ? 'on' : 'off'
      await record(tx, `incident.${state}`, `Switched incident mode ${state}${reason && `: ${reason}`}`, {
        reason,
      })
      return incident
    })
  },
})
