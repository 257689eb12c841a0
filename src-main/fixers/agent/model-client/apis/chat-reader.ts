import type { Json } from '../../../../core/audit/audit-event.ts'
import { parseJson } from '../../../../core/json.ts'
import { isObject, type JsonObject } from '../json.ts'
import { argumentsFrom, newCallId } from '../messages.ts'
import type { Completion, Reader, Tokens } from './api.ts'
import { joinFields, joinList } from './fragments.ts'

type CallDelta = JsonObject & {
  index?: number
  id?: string | number | null
  function?: { name?: string | null; arguments?: Json }
}

type Delta = JsonObject & {
  tool_calls?: CallDelta[] | null
  function_call?: CallDelta['function'] | null
}

interface Usage {
  prompt_tokens?: number
  completion_tokens?: number
  total_tokens?: number
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null
  cost?: unknown
}

/** A piece of a streamed reply, or a whole reply. */
interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[]
  usage?: Usage | null
}

interface OpenCall {
  index: number | undefined
  id: string
  name: string
  arguments: string
  fields: JsonObject
}

const stated = (fields: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null))

function textIn(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(textIn).join('')
  if (isObject(value)) return textIn(value.text ?? value.thinking)
  return typeof value === 'string' ? value : ''
}

const isText = (part: Json) => !isObject(part) || part.type === 'text' || part.type === 'output_text'

function tokensFrom(usage: Usage): Tokens {
  const { prompt_tokens: input, completion_tokens: said, total_tokens: total = 0 } = usage
  return {
    input,
    // Gemini and xAI count thinking in the total alone.
    output: said === undefined ? undefined : Math.max(said, total - (input ?? total)),
    cacheRead: usage.prompt_tokens_details?.cached_tokens,
    cacheWrite: usage.prompt_tokens_details?.cache_write_tokens,
    dollars: typeof usage.cost === 'number' && usage.cost > 0 ? usage.cost : undefined,
  }
}

/** Reads the fields of the standard, and keeps every other one for the way back. */
export class ChatReader implements Reader {
  #content = ''
  #finishReason: string | null = null
  #usage: Chunk['usage'] = null
  #started = false
  #fields: JsonObject = {}
  #parts: Json[] = []
  readonly #calls: OpenCall[] = []

  add(event: JsonObject): void {
    const { choices, usage } = event as Chunk
    const choice = choices?.[0]
    const delta = choice?.delta ?? choice?.message ?? {}
    const { role: _role, annotations: _notes, content, refusal, tool_calls, function_call, ...rest } = delta
    this.#started = true
    this.#usage = usage ?? this.#usage
    this.#finishReason = choice?.finish_reason ?? this.#finishReason
    const parts = [content ?? [], refusal ?? []].flat()
    this.#content += textIn(parts.filter(isText))
    this.#parts = joinList(
      this.#parts,
      parts.filter((part) => !isText(part)),
    )
    this.#fields = choice?.delta
      ? joinFields(this.#fields, stated(rest))
      : { ...this.#fields, ...stated(rest) }
    for (const call of tool_calls ?? []) this.#extend(call)
    if (function_call) this.#extend({ function: function_call })
  }

  addWhole(body: JsonObject): boolean {
    this.add(body)
    return 'choices' in body
  }

  result(closed: boolean): Completion {
    const finishReason = this.#finishReason
    const calls = this.#calls.map((call) => ({ ...call, id: call.id || newCallId() }))
    const marked = calls.filter((call) => Object.keys(call.fields).length > 0)
    const { reasoning, ...others } = this.#fields
    return {
      content: this.#content,
      thoughts: textIn(others.reasoning_content) || textIn(reasoning) || textIn(this.#parts),
      calls: calls.map(({ id, name, arguments: text }) => ({ id, name, args: argumentsFrom(text) })),
      finishReason,
      complete: finishReason === null ? closed && this.#started : finishReason !== 'error',
      tokens: this.#usage ? tokensFrom(this.#usage) : null,
      opaque: {
        // Some models fill both fields with the same words, which would then be read and paid for twice.
        fields: reasoning === others.reasoning_content ? others : this.#fields,
        calls: Object.fromEntries(marked.map(({ id, fields }) => [id, fields])),
        items: this.#parts,
      },
    }
  }

  #extend({ index, id: givenId, type: _type, function: piece, ...rest }: CallDelta): void {
    const id = String(givenId ?? '')
    const { name: givenName, arguments: text, ...inFunction } = piece ?? {}
    const name = givenName ?? ''
    let call = this.#calls.findLast(
      (open) => (index === undefined || open.index === index) && (id === '' || open.id === id || !open.id),
    )
    // With no id to tell them apart, a name after finished arguments starts the next call.
    const finished = call && (call.name !== name || parseJson(call.arguments) !== undefined)
    if (!call || (name && !id && call.name && finished)) {
      this.#calls.push((call = { index, id, name, arguments: '', fields: {} }))
    }
    call.id ||= id
    call.name ||= name
    call.arguments += typeof text === 'object' && text ? JSON.stringify(text) : (text ?? '')
    const nested = Object.keys(stated(inFunction)).length > 0 ? stated(inFunction) : null
    call.fields = joinFields(call.fields, stated({ ...rest, function: nested }))
  }
}
