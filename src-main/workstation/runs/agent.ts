import type { Masker } from '../../core/ports.ts'
import type { Project } from '../../core/project.ts'
import { count } from '../../core/words.ts'
import type { Agent, AgentEvent, Endpoint } from '../../fixers/agent/api.ts'
import { createAgent } from '../../fixers/agent/create-agent.ts'
import { tavilyKey } from '../../secrets/keys.ts'
import type { LearningMasker } from '../../secrets/masking.ts'
import type { ReportedEvent, WorkstationContext } from '../context.ts'
import { checkSettingsOf } from '../projects/check-settings.ts'
import { projectMasker } from '../projects/secrets.ts'
import { describeModel, settingsOf } from '../settings/current.ts'
import type { ActiveRun } from './active-run.ts'

function eventOf(event: AgentEvent): ReportedEvent {
  if (event.type === 'tool') {
    const { name, path, outcome, detail } = event
    return {
      action: 'tool.called',
      summary: `${name}${path ? ` ${path}` : ''}: ${outcome}`,
      data: { name, path, outcome, detail },
    }
  }
  const { model, host, usage, files, durationMs } = event
  return {
    action: 'model.called',
    summary: `Called ${model} at ${host}: ${count(usage.inputTokens + usage.outputTokens, 'token')}`,
    data: { model, host, ...usage, files, durationMs },
  }
}

export interface AgentNeeds {
  endpoint: Endpoint
  masker: Masker
  signal: AbortSignal
  ids: Pick<ReportedEvent, 'projectId' | 'runId' | 'changeId'>
  timeLimitSeconds?: number | undefined
  afterEvent?: (agent: Agent) => void
}

/** An agent whose every model call and tool call is logged. */
export async function loggedAgent(context: WorkstationContext, needs: AgentNeeds): Promise<Agent> {
  const { endpoint, masker, signal, ids, timeLimitSeconds } = needs
  const { budget } = await settingsOf(context)
  const agent = createAgent({
    endpoint,
    masker,
    signal,
    budget: { ...budget, seconds: timeLimitSeconds ?? budget.seconds },
    cache: context.cache,
    tavilyKey: await context.keys.get(tavilyKey),
    async onEvent(event) {
      await context.report({ ...eventOf(event), ...ids })
      needs.afterEvent?.(agent)
    },
  })
  return agent
}

/** Knows the project's secrets and Countersign's own keys. */
export async function runMasker(
  context: WorkstationContext,
  project: Project,
  endpoint: Endpoint | null,
): Promise<LearningMasker> {
  const keys = [endpoint?.apiKey, await context.keys.get(tavilyKey)].flatMap((key) => key ?? [])
  return projectMasker(context.home, project.path, await checkSettingsOf(context, project), keys)
}

export async function agentOf(run: ActiveRun, needs: Omit<AgentNeeds, 'ids' | 'afterEvent'>): Promise<Agent> {
  run.agent = await loggedAgent(run.context, {
    ...needs,
    ids: run.ids,
    afterEvent: (agent) => run.update({ usage: agent.usage() }),
  })
  run.update({ model: describeModel(needs.endpoint) })
  return run.agent
}
