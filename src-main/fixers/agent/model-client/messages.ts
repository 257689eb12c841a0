import { tokensIn } from '../tokens.ts'
import type { JsonObject } from './json.ts'

export type ToolCall = {
  id: string
  name: string
  /** null when they were malformed or cut off. */
  args: JsonObject | null
}

export type Message =
  | { role: 'system'; content: string }
  /** `short` stands in for `content` when the context runs out. `files` are those whose code it carries. */
  | { role: 'user'; content: string; short?: string; files?: string[] }
  | { role: 'assistant'; content: string; calls: ToolCall[]; reasoning?: Reasoning }
  | { role: 'tool'; content: string; callId: string; files?: string[] }

/** Some endpoints demand a model's reasoning back, in the fields that it came in. */
type Reasoning = { model: string; fields: JsonObject }

export interface ToolSpec {
  name: string
  description: string
  parameters: { type: 'object'; properties: Record<string, { type?: string }> }
}

export interface Ask {
  messages: Message[]
  tools?: ToolSpec[]
  schema?: { name: string; schema: object }
  maxTokens?: number
  temperature?: number
  stop?: string[]
  /** A short answer is wanted, so thinking is turned off where that is known to work. */
  quick?: boolean
  /** Fail with an overflow rather than leave any of the messages out. */
  whole?: boolean
}

export interface Reply {
  text: string
  calls: ToolCall[]
  reasoning?: Reasoning
  /** It ran into the output limit. */
  cutOff: boolean
}

const TOKENS_AROUND_A_MESSAGE = 6

export function tokensOf(messages: readonly Message[]): number {
  const extras = (message: Message) =>
    message.role === 'assistant' ? JSON.stringify([message.calls, message.reasoning?.fields]) : ''
  return messages.reduce(
    (sum, message) => sum + tokensIn(message.content) + tokensIn(extras(message)) + TOKENS_AROUND_A_MESSAGE,
    0,
  )
}
