import { randomUUID } from 'node:crypto'
import type { Json } from '../../../core/audit/audit-event.ts'
import { parseJson } from '../../../core/json.ts'
import { tokensIn } from '../tokens.ts'
import { isObject, type JsonObject } from './json.ts'

export type ToolCall = {
  id: string
  name: string
  /** null when they were malformed or cut off. */
  args: JsonObject | null
}

/** Nine letters and digits: the strictest form that a chat template asks for. */
export const newCallId = (): string => randomUUID().replaceAll('-', '').slice(0, 9)

export function argumentsFrom(value: Json | undefined): JsonObject | null {
  if (typeof value !== 'string') return isObject(value) ? value : null
  return value.trim() === '' ? {} : argumentsFrom(parseJson(value))
}

export type Message =
  | { role: 'system'; content: string }
  /** `short` stands in for `content` when the context runs out. `files` are those whose code it carries. */
  | { role: 'user'; content: string; short?: string; files?: string[] }
  | { role: 'assistant'; content: string; calls: ToolCall[]; reasoning?: Reasoning }
  | { role: 'tool'; content: string; callId: string; files?: string[] }

/** What a reply held besides its text and calls: reasoning, signatures, and whatever else a provider adds. */
export type Opaque = {
  /** Of the message. */
  fields: JsonObject
  /** Of its calls, by their ids. */
  calls: Record<string, JsonObject>
  /** Parts of its content. */
  items: Json[]
}

/** It goes back as it came, and only to its source. Masking would break its signatures. */
export type Reasoning = Opaque & { source: string }

export interface ToolSpec {
  name: string
  description: string
  parameters: { type: 'object'; properties: Record<string, { type?: string }> }
}

export interface Ask {
  messages: Message[]
  tools?: ToolSpec[]
  /** The work is done through the tools, so a reply that makes no call may be held to a sentence or two. */
  acts?: boolean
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
    message.role === 'assistant' ? JSON.stringify([message.calls, message.reasoning]) : ''
  return messages.reduce(
    (sum, message) => sum + tokensIn(message.content) + tokensIn(extras(message)) + TOKENS_AROUND_A_MESSAGE,
    0,
  )
}
