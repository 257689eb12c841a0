import type { Json } from '../../core/audit/audit-event.ts'
import type { LeftOut } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import type { RunEnd } from '../../core/run.ts'
import type { Outcome } from './api.ts'
import { OverBudget } from './budget.ts'
import { type Conversation, Stuck } from './conversation.ts'
import { isFailing } from './failures.ts'
import { fitMessages } from './model-client/fit.ts'
import type { Message } from './model-client/messages.ts'
import { clip } from './tokens.ts'
import type { ToolContext } from './tool-context.ts'

/** What a job has to show, at any point at which it may be stopped. */
export interface Trail {
  conversation: Conversation | null
  lastWords: string
  unread: () => LeftOut[]
}

const MOST_HISTORY_TOKENS = 60_000

function endOf(
  error: unknown,
  { modelSession, editSession }: ToolContext,
): { end: RunEnd; problem: string | null } {
  if (modelSession.options.signal.aborted || editSession.signal.aborted)
    return { end: 'cancelled', problem: null }
  if (error instanceof OverBudget) return { end: 'over_budget', problem: error.message }
  if (error instanceof Stuck) return { end: 'stuck', problem: error.message }
  if (error instanceof Refusal) return { end: 'failed', problem: error.message }
  throw error
}

/** Without calls that were never answered. */
async function historyOf({ modelSession }: ToolContext, conversation: Conversation | null): Promise<Json> {
  const masked = await modelSession.mask(conversation?.messages.filter(({ role }) => role !== 'system') ?? [])
  const answered = new Set(masked.flatMap((message) => (message.role === 'tool' ? [message.callId] : [])))
  const messages = masked.map((message): Message => {
    if (message.role !== 'assistant') return message
    return { ...message, calls: message.calls.filter(({ id }) => answered.has(id)) }
  })
  return fitMessages(messages, MOST_HISTORY_TOKENS) ?? []
}

/** The model's own account is passed on only when the measurements do not speak against it. */
async function summaryOf({ editSession, masker }: ToolContext, { lastWords }: Trail): Promise<string> {
  return isFailing(editSession.currentTests()) ? '' : clip(await masker.mask(lastWords), 300)
}

/** Runs a job to one of the named ends. Edits that are still open are kept, unless it was cancelled. */
export async function runToOutcome(
  context: ToolContext,
  job: (trail: Trail) => Promise<void>,
): Promise<Outcome> {
  const trail: Trail = { conversation: null, lastWords: '', unread: () => [] }
  let ending: ReturnType<typeof endOf> = { end: 'done', problem: null }
  for (const step of [() => job(trail), () => context.drafter.keep()]) {
    try {
      if (ending.end !== 'cancelled') await step()
    } catch (error) {
      ending = endOf(error, context)
    }
  }
  return {
    end: ending.end,
    problem: ending.problem && (await context.masker.mask(ending.problem)),
    summary: await summaryOf(context, trail),
    unread: trail.unread(),
    history: await historyOf(context, trail.conversation),
  }
}
