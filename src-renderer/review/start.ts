import type { Run } from '../../src-main/core/run.ts'
import { useQuery } from '../bridge/use-query.ts'
import { openDock } from '../dock/store.ts'
import { useRefusal, useSession } from '../shell/session.ts'
import { showRun } from './store.ts'

export async function startRun(starting: Promise<Run>): Promise<Run> {
  const run = await starting
  showRun(run)
  openDock(run.kind === 'task' ? 'activity' : 'terminal')
  return run
}

export function useRunRefusal(): string | null {
  const incident = useSession((session) => session.incident?.enabled)
  return useRefusal('run') ?? (incident ? 'Incident mode is on, so no run can start.' : null)
}

/** Why the agent can't be given a task now. An outside one has a model of its own. */
export function useAgentRefusal({ outside = false } = {}): string | null {
  const refusal = useRunRefusal()
  const trusted = useSession((session) => session.project?.trusted)
  const settings = useQuery('settings.show', {}).data
  if (refusal) return refusal
  if (!outside && settings?.model === null) return 'This needs a model. Set one in Settings.'
  return trusted
    ? null
    : 'A task runs the project’s checks. Trust the project first, from its menu at the top left.'
}
