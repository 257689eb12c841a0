// Anthropic's Messages API. Its OpenAI-compatible endpoint has no prompt cache, so there every turn is paid in full.
import { isObject, type JsonObject } from '../json.ts'
import { argumentsFrom, type Message } from '../messages.ts'
import { type Api, CACHE_MARK, type Completion, NO_REPLY, type Reader } from './api.ts'
import { joinFields } from './fragments.ts'

/** Another model's ids may hold characters that are refused here. */
const safeId = (id: string) => id.replace(/[^\w-]/g, '_')

function blocksOf(message: Message): JsonObject[] {
  const { content } = message
  if (message.role === 'tool') return [{ type: 'tool_result', tool_use_id: safeId(message.callId), content }]
  if (message.role !== 'assistant') return [{ type: 'text', text: content }]
  const text = content || (message.calls.length > 0 ? '' : NO_REPLY)
  const own: JsonObject[] = [
    ...(text ? [{ type: 'text', text }] : []),
    ...message.calls.map(({ id, name, args }) => ({
      type: 'tool_use',
      id: safeId(id),
      name,
      input: args ?? {},
    })),
  ]
  // Thinking must stay where it stood among the text and the calls, whose places are marked by null.
  const placed = (message.reasoning?.items ?? []).flatMap((item) =>
    isObject(item) ? [item] : own.splice(0, 1),
  )
  return [...placed, ...own]
}

function turnsOf(messages: readonly Message[], cache: boolean) {
  const turns: { role: string; content: JsonObject[] }[] = []
  for (const message of messages.filter(({ role }) => role !== 'system')) {
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    const last = turns.at(-1)
    if (last?.role === role) last.content.push(...blocksOf(message))
    else turns.push({ role, content: blocksOf(message) })
  }
  if (cache) Object.assign(turns.at(-1)?.content.at(-1) ?? {}, CACHE_MARK)
  return turns
}

const finishReasons: Record<string, string> = {
  tool_use: 'tool_calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'content_filter',
}

type Block = JsonObject & { type?: string; id?: string; name?: string; text?: string; thinking?: string }
type Usage = Record<`${'input' | 'output' | `cache_${'read' | 'creation'}_input`}_tokens`, number | null>

interface Event {
  index?: number
  content_block?: Block
  content?: Block[]
  delta?: JsonObject & { stop_reason?: string }
  stop_reason?: string
  usage?: Partial<Usage>
  message?: Event
}

class MessagesReader implements Reader {
  #blocks: Block[] = []
  #usage: Partial<Usage> = {}
  #stopReason: string | undefined

  add(data: JsonObject): void {
    const { index, content_block: opened, delta, usage, message } = data as Event
    const { type: _type, ...piece } = delta ?? {}
    this.#usage = joinFields(this.#usage, usage ?? message?.usage ?? {})
    this.#stopReason = delta?.stop_reason ?? this.#stopReason
    if (index === undefined) return
    const block = this.#blocks[index] ?? opened ?? {}
    for (const [key, text] of Object.entries(piece)) {
      const held = block[key]
      if (typeof text === 'string') block[key] = (typeof held === 'string' ? held : '') + text
    }
    this.#blocks[index] = block
  }

  addWhole(body: JsonObject): boolean {
    const { content, usage = {}, stop_reason: stopReason } = body as Event
    this.#blocks = content ?? []
    this.#usage = usage
    this.#stopReason = stopReason
    return Array.isArray(content)
  }

  result(): Completion {
    const blocks = this.#blocks.filter(({ type, text }) => type !== 'text' || text?.trim())
    const { input_tokens: fresh, output_tokens: output } = this.#usage
    const cacheRead = this.#usage.cache_read_input_tokens ?? 0
    const cacheWrite = this.#usage.cache_creation_input_tokens ?? 0
    const items = blocks.map((block) => (block.type === 'text' || block.type === 'tool_use' ? null : block))
    return {
      content: blocks.map(({ text = '' }) => text).join(''),
      thoughts: '',
      calls: blocks
        .filter(({ type }) => type === 'tool_use')
        .map(({ id = '', name = '', partial_json: json, input }) => ({
          id,
          name,
          args: argumentsFrom(json || input),
        })),
      finishReason: this.#stopReason ? (finishReasons[this.#stopReason] ?? 'stop') : null,
      complete: Boolean(this.#stopReason),
      tokens: {
        input: typeof fresh === 'number' ? fresh + cacheRead + cacheWrite : undefined,
        output: output ?? undefined,
        cacheRead,
        cacheWrite,
      },
      opaque: { fields: {}, calls: {}, items: items.some(Boolean) ? items : [] },
    }
  }
}

export const anthropic: Api = {
  name: 'the Messages API',
  optional: { output_config: /output_config|output.format|schema|structured output/i },
  schemaField: 'output_config',
  body({ messages, tools, schema }, { model, maxTokens, cache }) {
    const system = messages
      .filter(({ role }) => role === 'system')
      .map(({ content }, at) => ({ type: 'text', text: content, ...(cache && at === 0 && CACHE_MARK) }))
    return {
      model,
      stream: true,
      max_tokens: maxTokens,
      system: system.length > 0 ? system : undefined,
      messages: turnsOf(messages, cache),
      tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
      output_config: schema && { format: { type: 'json_schema', schema: schema.schema } },
    }
  },
  call: (body) => (client, options) => client.post('/messages', { ...options, body }),
  reader: () => new MessagesReader(),
}
