import type { Usage } from '../../../core/model.ts'
import { tokensIn } from '../tokens.ts'
import type { Completion } from './apis/api.ts'

/** US dollars for a million tokens. Cached tokens with no price of their own count as input. */
export interface Price {
  input: number
  output: number
  cacheRead?: number | undefined
  cacheWrite?: number | undefined
}

/** Claude's cache is priced in proportion to its input. */
export const withClaudeCache = (price: Price): Price => ({
  ...price,
  cacheRead: price.cacheRead ?? price.input * 0.1,
  cacheWrite: price.cacheWrite ?? price.input * 1.25,
})

/** What a reply to `sent` cost. Tokens that the endpoint does not count are estimated. */
export function usageOf(completion: Completion, sent: string, price: Price | null): Usage {
  const { tokens, content, thoughts, calls } = completion
  const inputTokens = tokens?.input ?? tokensIn(sent)
  const outputTokens = tokens?.output ?? tokensIn(content + thoughts + JSON.stringify(calls))
  const [read, written] = [tokens?.cacheRead ?? 0, tokens?.cacheWrite ?? 0]
  const perMillion =
    price &&
    Math.max(inputTokens - read - written, 0) * price.input +
      read * (price.cacheRead ?? price.input) +
      written * (price.cacheWrite ?? price.input) +
      outputTokens * price.output
  const dollars = tokens?.dollars ?? (perMillion === null ? undefined : perMillion / 1e6)
  return { inputTokens, outputTokens, ...(dollars !== undefined && { dollars }) }
}
