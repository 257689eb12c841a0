// Failures that arrive as a reply with status 200.
import type { Completion } from './apis/api.ts'
import type { Facts } from './facts.ts'
import { ModelFailure, type Target } from './failure.ts'
import { fitMessages } from './fit.ts'
import { type Ask, type Reply, tokensOf } from './messages.ts'

/** LM Studio's default. */
const SMALLEST_LOADED_WINDOW = 4096

/** The tokens to try again with, if an empty reply may mean that the prompt did not fit. */
export function shorterAfter(reply: Reply, { tokens }: Completion, ask: Ask, facts: Facts): number | null {
  if (!facts.overflowsSilently || reply.text || reply.calls.length > 0 || reply.cutOff) return null
  const estimate = tokensOf(ask.messages)
  // Dense text may take twice the tokens that were estimated.
  if ((tokens?.input || estimate * 2) < (facts.contextTokens ?? SMALLEST_LOADED_WINDOW)) return null
  const shorter = Math.floor(estimate * 0.6)
  return ask.whole || fitMessages(ask.messages, shorter) ? shorter : null
}

export function checkCompletion(target: Target, completion: Completion, sent: string): void {
  const { complete, finishReason, tokens } = completion
  if (!complete) throw new ModelFailure('outage', target, { said: 'its reply broke off' })
  if (finishReason === 'content_filter') throw new ModelFailure('filtered', target)
  // No tokeniser packs code this tightly, so the server dropped part of the prompt without saying so.
  const read = tokens?.input ?? 0
  if (read >= 2000 && !tokens?.cacheRead && sent.length / read > 7) {
    throw new ModelFailure('overflow', target, { window: read })
  }
}
