import type { Masker } from '../../core/ports.ts'
import type { Project } from '../../core/project.ts'
import { count } from '../../core/words.ts'
import type { Agent, AgentEvent, AgentOptions, Endpoint } from '../../fixers/agent/api.ts'
import { createAgent } from '../../fixers/agent/create-agent.ts'
import { noteKeyOrigin } from '../../secrets/key-origins.ts'
import { tavilyKey } from '../../secrets/keys.ts'
import type { LearningMasker } from '../../secrets/masking.ts'
import type { ReportedEvent, WorkstationContext } from '../context.ts'
import { checkSettingsOf } from '../projects/check-settings.ts'
import { projectMasker } from '../projects/secrets.ts'
import { describeModel, settingsOf } from '../settings/current.ts'
import type { ActiveRun } from './active-run.ts'

function eventOf(event: AgentEvent): ReportedEvent {
  if (event.type === 'tool') {
    const { name, path, outcome, detail, command } = event
    return {
      action: 'tool.called',
      summary: `${name}${path ? ` ${path}` : ''}: ${outcome}`,
      data: { name, path, outcome, detail, ...(command && { command }) },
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
  afterEvent?: () => void
  onSend?: AgentOptions['onSend']
}

/** An agent whose every model call and tool call is logged. */
export async function loggedAgent(context: WorkstationContext, needs: AgentNeeds): Promise<Agent> {
  const { endpoint, masker, signal, ids, timeLimitSeconds } = needs
  const { budget } = await settingsOf(context)
  return createAgent({
    onSend: needs.onSend,
    endpoint,
    masker,
    signal,
    budget: { ...budget, seconds: timeLimitSeconds ?? budget.seconds },
    cache: context.cache,
    tavilyKey: await context.keys.get(tavilyKey),
    async onEvent(event) {
      await context.report({ ...eventOf(event), ...ids })
      if (event.type === 'model') await noteKeyOrigin(context.home, endpoint.apiKey, endpoint.baseUrl)
      needs.afterEvent?.()
    },
  })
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

export async function agentOf(
  run: ActiveRun,
  needs: Omit<AgentNeeds, 'ids' | 'afterEvent' | 'onSend'>,
): Promise<Agent> {
  const waiting = new Set<{ tokens: number; files: string[] }>()
  function recount() {
    const usage = agent.usage()
    const tokens = waiting.values().reduce((sum, sent) => sum + sent.tokens, 0)
    run.update({
      usage: { ...usage, inputTokens: usage.inputTokens + tokens },
      unanswered: waiting.size > 0 ? { tokens, files: [...waiting].flatMap(({ files }) => files) } : null,
    })
  }
  const agent = await loggedAgent(run.context, {
    ...needs,
    ids: run.ids,
    afterEvent: recount,
    // Stored before it leaves, so that a run which is killed or cancelled meanwhile still says that it was sent.
    async onSend(sent) {
      waiting.add(sent)
      recount()
      await run.save()
      return () => {
        if (!needs.signal.aborted) waiting.delete(sent)
      }
    },
  })
  run.agent = agent
  if (needs.endpoint.keyWithheld) run.notice('key_withheld', needs.endpoint.keyWithheld)
  run.update({ model: describeModel(needs.endpoint) })
  return agent
}
