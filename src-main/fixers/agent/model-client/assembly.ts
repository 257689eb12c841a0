import { randomUUID } from 'node:crypto'
import type { Json } from '../../../core/audit/audit-event.ts'
import { parseJson } from '../../../core/json.ts'
import { isObject, type JsonObject } from './json.ts'
import type { ToolCall } from './messages.ts'

interface CallDelta {
  index?: number
  id?: string | number | null
  function?: { name?: string | null; arguments?: Json }
}

interface Delta {
  content?: string | null
  tool_calls?: CallDelta[] | null
  function_call?: CallDelta['function'] | null
  reasoning?: string | null
  reasoning_content?: string | null
  reasoning_details?: Json[] | null
}

/** A piece of a streamed reply, or a whole reply. */
export interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[]
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null
}

interface OpenCall {
  index: number | undefined
  id: string
  name: string
  arguments: string
}

/** Nine letters and digits: the strictest form that a chat template asks for. */
export const newCallId = (): string => randomUUID().replaceAll('-', '').slice(0, 9)

export function argumentsFrom(value: Json | undefined): JsonObject | null {
  if (typeof value !== 'string') return isObject(value) ? value : null
  return value.trim() === '' ? {} : argumentsFrom(parseJson(value))
}

/** Puts a reply together from its chunks. */
export class Assembly {
  content = ''
  finishReason: string | null = null
  usage: Chunk['usage'] = null
  started = false
  #closed = false
  readonly #calls: OpenCall[] = []
  readonly #thoughts = { reasoning: '', reasoning_content: '' }
  readonly #details: Json[] = []

  add({ choices, usage }: Chunk): void {
    this.started = true
    this.usage = usage ?? this.usage
    const choice = choices?.[0]
    const delta = choice?.delta ?? choice?.message ?? {}
    this.finishReason = choice?.finish_reason ?? this.finishReason
    this.content += delta.content ?? ''
    this.#thoughts.reasoning += delta.reasoning ?? ''
    this.#thoughts.reasoning_content += delta.reasoning_content ?? ''
    this.#details.push(...(delta.reasoning_details ?? []))
    for (const call of delta.tool_calls ?? []) this.#extend(call)
    if (delta.function_call) this.#extend({ function: delta.function_call })
  }

  close(): void {
    this.#closed = true
  }

  get complete(): boolean {
    return this.finishReason === null ? this.#closed && this.started : this.finishReason !== 'error'
  }

  get calls(): ToolCall[] {
    return this.#calls.map((call) => ({
      id: call.id || newCallId(),
      name: call.name,
      args: argumentsFrom(call.arguments),
    }))
  }

  get thoughts(): string {
    return this.#thoughts.reasoning_content || this.#thoughts.reasoning
  }

  /** Some models fill both text fields with the same words, so only one is kept. */
  get reasoningFields(): JsonObject {
    const field = this.#thoughts.reasoning_content ? 'reasoning_content' : 'reasoning'
    return {
      ...(this.thoughts && { [field]: this.thoughts }),
      ...(this.#details.length > 0 && { reasoning_details: this.#details }),
    }
  }

  #extend({ index, id: givenId, function: piece }: CallDelta): void {
    const id = String(givenId ?? '')
    const name = piece?.name ?? ''
    let call = this.#calls.findLast(
      (open) => (index === undefined || open.index === index) && (id === '' || open.id === id || !open.id),
    )
    // With no id to tell them apart, a name after finished arguments starts the next call.
    const finished = call && (call.name !== name || parseJson(call.arguments) !== undefined)
    if (!call || (name && !id && call.name && finished)) {
      this.#calls.push((call = { index, id, name, arguments: '' }))
    }
    call.id ||= id
    call.name ||= name
    const text = piece?.arguments ?? ''
    call.arguments += typeof text === 'string' ? text : JSON.stringify(text)
  }
}
