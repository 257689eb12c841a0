import type { ModelFailure } from './failure.ts'
import type { JsonObject } from './json.ts'
import type { Ask, Message } from './messages.ts'
import { callAsText, describeTextProtocol } from './text-calls.ts'

/** Fields that a request can do without, and the words by which a server objects to each. */
const optionalFields = {
  temperature: /temperature/i,
  stop: /\bstop\b/i,
  stream_options: /stream_options|include_usage/i,
  response_format: /response_format|json_schema|structured output|grammar/i,
  chat_template_kwargs: /chat_template_kwargs|does not support thinking/i,
  max_tokens: /max_tokens/i,
  max_completion_tokens: /max_completion_tokens/i,
}

type Body = Record<string, unknown> & { messages: JsonObject[] }

function nativeMessage(message: Message, reasoningOf: string | null): JsonObject {
  const { role, content } = message
  if (message.role === 'tool') return { role, content, tool_call_id: message.callId }
  if (message.role !== 'assistant') return { role, content }
  if (message.calls.length === 0) return { role, content: content || '(no reply)' }
  // Servers parse the arguments in history again, and refuse every later turn over a malformed one.
  const calls = message.calls.map(({ id, name, args }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(args ?? {}) },
  }))
  const reasoning = message.reasoning?.model === reasoningOf ? message.reasoning.fields : {}
  return { role, content, tool_calls: calls, ...reasoning }
}

/** Roles alternate, as the templates of models without tools require. */
function textMessages({ messages, tools }: Ask): JsonObject[] {
  const turns: { role: string; content: string }[] = []
  for (const message of messages) {
    const role = message.role === 'tool' ? 'user' : message.role
    const parts = [
      message.role === 'tool' ? `<tool_response>\n${message.content}\n</tool_response>` : message.content,
    ]
    if (message.role === 'system' && tools) parts.push(describeTextProtocol(tools))
    if (message.role === 'assistant') parts.push(...message.calls.map(callAsText))
    const content = parts.join('\n').trim() || '(no reply)'
    const last = turns.at(-1)
    if (last?.role === role) last.content += `\n\n${content}`
    else turns.push({ role, content })
  }
  return turns
}

/** How one model at one endpoint wants its requests. It starts from the standard and learns from refusals. */
export class Dialect {
  readonly #model: string
  readonly #dropped = new Set<string>()
  #toolsAsText = false
  #effortOff = false
  #echoReasoning = true

  constructor(model: string) {
    this.#model = model
  }

  body(ask: Ask, maxTokens: number): Body {
    const { tools, schema, temperature, stop, quick } = ask
    const reasoningOf = this.#echoReasoning ? this.#model : null
    const nemotron = quick ? { enable_thinking: false } : tools && { force_nonempty_content: true }
    const optional = {
      temperature,
      stop,
      stream_options: { include_usage: true },
      response_format: schema && { type: 'json_schema', json_schema: { ...schema, strict: true } },
      chat_template_kwargs: /nemotron-3/i.test(this.#model) ? nemotron : undefined,
      [this.#dropped.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    }
    return {
      model: this.#model,
      stream: true,
      messages: this.#toolsAsText
        ? textMessages(ask)
        : ask.messages.map((m) => nativeMessage(m, reasoningOf)),
      ...(tools &&
        !this.#toolsAsText && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
      ...(this.#effortOff && !this.#toolsAsText && { reasoning_effort: 'none' }),
      ...Object.fromEntries(Object.entries(optional).filter(([field]) => !this.#dropped.has(field))),
    }
  }

  /** Learns from the refusal of `sent`. Returns what it will do differently, or null if nothing would help. */
  adapt({ kind, particulars }: ModelFailure, sent: Body): string | null {
    if (kind !== 'rejected' && kind !== 'no_tools') return null
    const words = `${particulars.param ?? ''} ${particulars.said ?? ''}`
    if (sent.tools && /reasoning_effort/i.test(words) && !sent.reasoning_effort) {
      this.#effortOff = true
      return 'turning reasoning off, since it takes tools only without it'
    }
    const echoed = sent.messages.some((message) =>
      Object.keys(message).some((key) => key.startsWith('reasoning')),
    )
    if (echoed && /reasoning(?!_effort)/i.test(words)) {
      this.#echoReasoning = false
      return 'no longer sending its reasoning back'
    }
    const named = Object.entries(optionalFields).find(
      ([field, said]) => sent[field] !== undefined && said.test(words),
    )
    // A server that lacks structured output does not always say which field it minds.
    const field = named?.[0] ?? (sent.response_format ? 'response_format' : null)
    if (field && kind === 'rejected') {
      this.#dropped.add(field)
      return `leaving out ${field}`
    }
    if (!sent.tools || (kind === 'rejected' && !/tool|function|reasoning_effort/i.test(words))) return null
    this.#toolsAsText = true
    return 'describing the tools in text, since it does not take tool calls'
  }
}
