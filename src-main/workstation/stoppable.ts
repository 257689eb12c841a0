import { incidentMessage } from '../core/approvals/requirements.ts'
import { Refusal } from '../core/refusal.ts'
import type { WorkstationContext } from './context.ts'

const POLL_MS = 500

export async function refuseDuringIncident({ gate }: WorkstationContext): Promise<void> {
  const incident = await gate('incident.show', {})
  if (incident.enabled) throw new Refusal('conflict', incidentMessage(incident))
}

/** Runs work that stops with the context's signal, or when incident mode is switched on in any process. */
export async function stoppable<T>(
  context: WorkstationContext,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  await refuseDuringIncident(context)
  const incident = new AbortController()
  const timer = setInterval(() => {
    refuseDuringIncident(context).catch((error: unknown) => {
      // An unreachable team server stops no work here; it only stops applying.
      if (error instanceof Refusal && error.code !== 'unavailable') incident.abort(error)
    })
  }, POLL_MS)
  try {
    return await work(AbortSignal.any([incident.signal, context.signal]))
  } finally {
    clearInterval(timer)
  }
}
