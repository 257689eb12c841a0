// OpenAI's Responses API. Nothing is stored there, so a model's reasoning travels with the conversation, encrypted.
import type {
  Response,
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses'
import type { Json } from '../../../../core/audit/audit-event.ts'
import { responsesAddress } from '../address.ts'
import type { JsonObject } from '../json.ts'
import { argumentsFrom, type Message, type ToolCall } from '../messages.ts'
import { type Api, type Completion, NO_REPLY, type Reader } from './api.ts'

const textOf = (items: readonly ResponseOutputItem[]): string =>
  items
    .flatMap((item) => (item.type === 'message' ? item.content : []))
    .map((part) => (part.type === 'refusal' ? part.refusal : part.text))
    .join('\n')

const callItem = ({ id, name, args }: ToolCall) =>
  ({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(args ?? {}) }) as const

/** A turn's items go back together, since each vouches for the next. null when they no longer tell that turn. */
function replayed(items: ResponseOutputItem[], content: string, calls: ToolCall[]) {
  const called = items.flatMap((item) => (item.type === 'function_call' ? [item.call_id] : []))
  const unusable = items.some(
    (item, at) =>
      item.type === 'reasoning' &&
      (at === items.length - 1 || !(item.encrypted_content || item.content?.length)),
  )
  const same = textOf(items).trim() === content && called.join() === calls.map(({ id }) => id).join()
  if (items.length === 0 || unusable || !same) return null
  return items.map((item) => {
    const call = item.type === 'function_call' && calls.find(({ id }) => id === item.call_id)
    return (call ? { ...item, ...callItem(call) } : item) as ResponseInputItem
  })
}

function inputItems(message: Message): ResponseInputItem[] {
  const { content } = message
  if (message.role === 'tool')
    return [{ type: 'function_call_output', call_id: message.callId, output: content }]
  if (message.role !== 'assistant') return [{ role: message.role, content }]
  const { calls, reasoning } = message
  const said = content || (calls.length > 0 ? '' : NO_REPLY)
  return (
    replayed((reasoning?.items ?? []) as unknown as ResponseOutputItem[], content, calls) ?? [
      ...(said ? [{ role: 'assistant' as const, content: said }] : []),
      ...calls.map(callItem),
    ]
  )
}

class ResponsesReader implements Reader {
  readonly #done: ResponseOutputItem[] = []
  #response: Partial<Response> | null = null

  add(data: JsonObject): void {
    const event = data as unknown as ResponseStreamEvent
    if (event.type === 'response.output_item.done') this.#done.push(event.item)
    if (event.type === 'response.completed' || event.type === 'response.incomplete')
      this.#response = event.response
  }

  addWhole(body: JsonObject): boolean {
    this.#response = body as Partial<Response>
    return Array.isArray(body.output)
  }

  result(): Completion {
    const { output = [], usage, incomplete_details: stopped } = this.#response ?? {}
    const items = this.#done.length >= output.length ? this.#done : output
    const calls = items
      .filter((item) => item.type === 'function_call')
      .map((item) => ({ id: item.call_id, name: item.name, args: argumentsFrom(item.arguments) }))
    // The conversation holds the arguments already.
    const kept = items.map((item) => (item.type === 'function_call' ? { ...item, arguments: '' } : item))
    const cutBy = stopped?.reason === 'content_filter' ? 'content_filter' : 'length'
    return {
      content: textOf(items),
      thoughts: '',
      calls,
      finishReason: stopped ? cutBy : calls.length > 0 ? 'tool_calls' : 'stop',
      complete: this.#response !== null,
      tokens: {
        input: usage?.input_tokens,
        output: usage?.output_tokens,
        cacheRead: usage?.input_tokens_details?.cached_tokens,
      },
      opaque: { fields: {}, calls: {}, items: kept as unknown as Json[] },
    }
  }
}

export const responses: Api = {
  name: 'the Responses API',
  optional: {
    temperature: /temperature/i,
    include: /^include\b|['"`]include|encrypted content is not supported/i,
    reasoning: /reasoning[._]effort|^reasoning\b|['"`]reasoning['"`]|does not support thinking/i,
    text: /text\.format|json_schema|structured output/i,
    max_output_tokens: /max_output_tokens/i,
  },
  schemaField: 'text',
  body: ({ messages, tools, schema, temperature, quick }, { model, maxTokens }) =>
    ({
      model,
      stream: true,
      store: false,
      include: ['reasoning.encrypted_content'],
      input: messages.flatMap(inputItems),
      // Strict is the default here, and would make every optional argument a required one.
      tools: tools?.map((tool) => ({ type: 'function', ...tool, strict: false })),
      // Some models reason only when they are asked to.
      reasoning: { effort: quick ? 'low' : 'medium' },
      text: schema && {
        format: { type: 'json_schema', name: schema.name, schema: { ...schema.schema }, strict: true },
      },
      temperature,
      max_output_tokens: Math.max(maxTokens, 16),
    }) satisfies ResponseCreateParamsStreaming,
  call: (body) => (client, options) =>
    client.responses.create(body as unknown as ResponseCreateParamsStreaming, options),
  address: responsesAddress,
  reader: () => new ResponsesReader(),
}
