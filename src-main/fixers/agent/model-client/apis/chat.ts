// Chat Completions, which nearly every endpoint speaks.
import { isObject, type JsonObject } from '../json.ts'
import type { Message } from '../messages.ts'
import { type Api, CACHE_MARK, NO_REPLY } from './api.ts'
import { ChatReader } from './chat-reader.ts'

function wireMessage(message: Message, cached: boolean): JsonObject {
  const { role, content: text } = message
  if (message.role !== 'assistant') {
    const content = cached && text ? [{ type: 'text', text, ...CACHE_MARK }] : text
    return { role, content, ...(message.role === 'tool' && { tool_call_id: message.callId }) }
  }
  const { fields = {}, calls: ofCalls = {}, items = [] } = message.reasoning ?? {}
  // Servers parse the arguments in history again, and refuse every later turn over a malformed one.
  const calls = message.calls.map(({ id, name, args }) => {
    const own = ofCalls[id] ?? {}
    const inFunction = isObject(own.function) ? own.function : {}
    const called = { ...inFunction, name, arguments: JSON.stringify(args ?? {}) }
    return { ...own, id, type: 'function', function: called }
  })
  const said = text || (calls.length > 0 ? '' : NO_REPLY)
  const content = items.length > 0 ? [...items, ...(said ? [{ type: 'text', text: said }] : [])] : said
  return { ...fields, role, content, ...(calls.length > 0 && { tool_calls: calls }) }
}

export const chat: Api = {
  name: 'Chat Completions',
  optional: {
    temperature: /temperature/i,
    stop: /\bstop\b/i,
    stream_options: /stream_options|include_usage/i,
    response_format: /response_format|json_schema|structured output|grammar/i,
    chat_template_kwargs: /chat_template_kwargs|does not support thinking/i,
    max_tokens: /max_tokens/i,
    max_completion_tokens: /max_completion_tokens/i,
  },
  schemaField: 'response_format',
  body({ messages, tools, schema, temperature, stop, quick }, manner) {
    const { model, maxTokens, dropped, cache, effortOff } = manner
    const nemotron = quick ? { enable_thinking: false } : tools && { force_nonempty_content: true }
    const cached = (at: number) => cache && (at === 0 || at === messages.length - 1)
    return {
      model,
      stream: true,
      messages: messages.map((message, at) => wireMessage(message, cached(at))),
      tools: tools?.map((tool) => ({ type: 'function', function: tool })),
      reasoning_effort: tools && effortOff ? 'none' : undefined,
      temperature,
      stop,
      stream_options: { include_usage: true },
      response_format: schema && { type: 'json_schema', json_schema: { ...schema, strict: true } },
      chat_template_kwargs: /nemotron-3/i.test(model) ? nemotron : undefined,
      [dropped.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    }
  },
  call: (body) => (client, options) => client.post('/chat/completions', { ...options, body }),
  reader: () => new ChatReader(),
}
