// What the three APIs have in common: a request is built from an Ask, and its stream becomes a Completion.
import type { Address } from '../address.ts'
import type { Call } from '../http.ts'
import type { JsonObject } from '../json.ts'
import type { Ask, Opaque, ToolCall } from '../messages.ts'

export interface Tokens {
  /** The cached ones included. */
  input: number | undefined
  output: number | undefined
  cacheRead?: number | undefined
  cacheWrite?: number | undefined
  /** What the endpoint says that it charged. */
  dollars?: number | undefined
}

export interface Completion {
  content: string
  thoughts: string
  calls: ToolCall[]
  /** In the words of Chat Completions. */
  finishReason: string | null
  /** false when the stream broke off. */
  complete: boolean
  tokens: Tokens | null
  opaque: Opaque
}

/** Puts one reply together from the events of its stream. */
export interface Reader {
  add(event: JsonObject): void
  /** A reply that came in one piece. Returns whether it is one of this API's. */
  addWhole(body: JsonObject): boolean
  /** `closed`: the stream said that it was done. */
  result(closed: boolean): Completion
}

interface Manner {
  model: string
  maxTokens: number
  /** The optional fields that the endpoint has refused. */
  dropped: ReadonlySet<string>
  /** Ask for Claude's prompt cache. */
  cache: boolean
  effortOff: boolean
}

export type Body = Record<string, unknown>

export interface Api {
  name: string
  /** Fields that a request can do without, and the words by which a server objects to each. */
  optional: Record<string, RegExp>
  /** The one of those that asks for structured output. */
  schemaField: string
  body(ask: Ask, manner: Manner): Body
  call(body: Body): Call
  address?(pasted: Address): Address
  reader(): Reader
}

/** Several APIs refuse an assistant turn that holds nothing. */
export const NO_REPLY = '(no reply)'

export const CACHE_MARK = { cache_control: { type: 'ephemeral' } }
