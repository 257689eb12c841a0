import { incidentMessage } from '../core/approvals/requirements.ts'
import type { Project } from '../core/project.ts'
import { Refusal } from '../core/refusal.ts'
import { folderAt } from '../store/workstation/folders.ts'
import type { WorkstationContext } from './context.ts'

const POLL_MS = 500

export async function refuseDuringIncident({ gate }: WorkstationContext): Promise<void> {
  const incident = await gate('incident.show', {})
  if (incident.enabled) throw new Refusal('conflict', incidentMessage(incident))
}

async function refuseOnceDistrusted(
  { store }: WorkstationContext,
  project: Project | undefined,
): Promise<void> {
  if (project?.trusted && (await folderAt(store.db, project.path))?.trusted === 0)
    throw new Refusal('forbidden', `${project.name} is no longer trusted, so its code was stopped.`)
}

/**
 * Runs work that stops with the context's signal. It also stops when, in any process, incident mode is switched
 * on, its actor's token is revoked, or the project whose code it runs stops being trusted.
 */
export async function stoppable<T>(
  context: WorkstationContext,
  work: (signal: AbortSignal) => Promise<T>,
  project?: Project,
): Promise<T> {
  await refuseDuringIncident(context)
  const stopped = new AbortController()
  const stop = (error: unknown) => {
    // An unreachable team server stops no work here; it only stops applying.
    if (error instanceof Refusal && error.code !== 'unavailable') stopped.abort(error)
  }
  const timer = setInterval(() => {
    refuseOnceDistrusted(context, project).catch(stop)
    refuseDuringIncident(context).catch(stop)
  }, POLL_MS)
  try {
    return await work(AbortSignal.any([stopped.signal, context.signal]))
  } finally {
    clearInterval(timer)
  }
}
