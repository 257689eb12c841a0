// Each mock streams its provider's shapes, and refuses a request that breaks its provider's rule.
import { isDeepStrictEqual } from 'node:util'
import { chunk, streamReply } from '../../../support/model-server.ts'
import { type Received, refuse, type Routes } from './server.ts'

/** What the model does: it says something, or calls a tool. After the last it says "Done.". */
export type Step = string | { name: string; args: object }

type Fields = Record<string, unknown>

interface Turn extends Fields {
  role: string
  content: string | Fields[]
  tool_calls?: (Fields & { id: string })[]
}

export interface Chat extends Fields {
  model: string
  messages: Turn[]
}

/** Turns are numbered, and the number shows in the text or the call's id, so that a turn is known again. */
function player(steps: Step[]) {
  let turns = 0
  return () => {
    const step = steps[turns] ?? 'Done.'
    const n = ++turns
    if (typeof step === 'string') return { n, text: `${step} #${n}`, call: null }
    return { n, text: '', call: { id: `call_${n}`, name: step.name, arguments: JSON.stringify(step.args) } }
  }
}

const numberOf = (turn: unknown) => Number(/(?:call_|#)(\d+)/.exec(JSON.stringify(turn))?.[1])

interface ChatRule {
  /** The deltas that come before the answer. */
  before?: (n: number) => object[]
  onCall?: (n: number) => object
  /** Why this earlier turn is refused, if it is. */
  objection: (turn: Turn, n: number, request: Chat) => string | false | undefined
}

const chatMock =
  ({ before, onCall, objection }: ChatRule) =>
  (steps: Step[]): Routes => {
    const next = player(steps)
    return {
      '/v1/chat/completions': ({ body }: Received<Chat>) => {
        const earlier = body.messages.filter(({ role }) => role === 'assistant')
        const refusal = earlier.map((turn) => objection(turn, numberOf(turn), body)).find(Boolean)
        if (refusal) return refuse(refusal)
        const { n, text, call } = next()
        const { id, ...called } = call ?? {}
        const calls = [{ index: 0, id, type: 'function', function: called, ...onCall?.(n) }]
        const deltas = [...(before?.(n) ?? []), call ? { tool_calls: calls } : { content: text }]
        return streamReply([...deltas.map((delta) => chunk(delta)), chunk({}, 'stop'), 'data: [DONE]'])
      },
    }
  }

const block = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 }

export const openRouterClaude = chatMock({
  before: (n) => [
    { reasoning: 'Let me ', reasoning_details: [{ ...block, text: 'Let me ', signature: '' }] },
    { reasoning: `think ${n}.`, reasoning_details: [{ ...block, text: `think ${n}.` }] },
    { reasoning: null, reasoning_details: [{ ...block, signature: `signed-${n}` }] },
  ],
  objection: (turn, n) =>
    !isDeepStrictEqual(turn.reasoning_details, [
      { ...block, text: `Let me think ${n}.`, signature: `signed-${n}` },
    ]) && 'messages.1.content.0: Invalid `signature` in `thinking` block',
})

/** It does not think before every turn, and then streams an empty field. */
const thoughtOf = (n: number) => (n === 2 ? ['', ''] : ['Step ', String(n)])

export const deepSeek = chatMock({
  before: (n) => ['', ...thoughtOf(n)].map((piece) => ({ content: null, reasoning_content: piece })),
  objection: ({ reasoning_content: given }, n, { tools }) =>
    Boolean(tools) &&
    (Number.isNaN(n) ? given === undefined : given !== thoughtOf(n).join('')) &&
    'The `reasoning_content` in the thinking mode must be passed back to the API.',
})

const signed = (signature: string) => ({ google: { thought_signature: signature } })

export const gemini = chatMock({
  onCall: (n) => ({ index: undefined, extra_content: signed(`signed-${n}`) }),
  objection({ tool_calls: [first] = [] }, n) {
    if (!first) return false
    if (!first.extra_content) return 'Function call is missing a thought_signature in functionCall parts.'
    const expected = signed(Number.isNaN(n) ? 'skip_thought_signature_validator' : `signed-${n}`)
    return !isDeepStrictEqual(first.extra_content, expected) && 'Corrupted thought signature.'
  },
})

const thinking = (text: string) => ({ type: 'thinking', thinking: [{ type: 'text', text }] })

export const mistral = chatMock({
  before: (n) => [{ content: '' }, { content: [thinking('Step ')] }, { content: [thinking(String(n))] }],
  objection: ({ content }, n) =>
    !isDeepStrictEqual(content[0], thinking(`Step ${n}`)) && 'The thinking chunk differs from the one sent.',
})

/** No such provider exists, so no list of known fields could satisfy it. */
export const newcomer = chatMock({
  before: (n) => [
    { x_lane: 'blue', x_state: { seal: `ab${n}` }, x_trail: [{ hop: 1 }] },
    { x_lane: 'blue', x_state: { seal: 'cd', depth: 2 }, x_trail: [{ hop: 2 }] },
  ],
  onCall: (n) => ({ x_ticket: [n] }),
  objection: ({ x_lane, x_state, x_trail, tool_calls: [first] = [] }, n) =>
    !isDeepStrictEqual(
      [x_lane, x_state, x_trail, first?.x_ticket ?? [n]],
      ['blue', { seal: `ab${n}cd`, depth: 2 }, [{ hop: 1 }, { hop: 2 }], [n]],
    ) && 'The turn was altered.',
})

const typed = (events: (Fields & { type: string })[]) =>
  streamReply(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`))

const reasoningItem = (n: number) => ({
  type: 'reasoning',
  id: `rs_${n}`,
  summary: [],
  encrypted_content: `sealed-${n}`,
})

interface Responses extends Fields {
  input: Fields[]
  tools?: Fields[]
  include?: string[]
}

function responsesObjection({ input, tools = [], ...body }: Responses) {
  const unknown = ['messages', 'max_tokens', 'stop', 'stream_options', 'response_format', 'temperature']
  const field = unknown.find((name) => name in body)
  if (field) return `Unsupported parameter: '${field}'.`
  if (body.store !== false) return 'This organization keeps no data.'
  if (tools.some((tool) => !tool.name || tool.strict !== false)) return 'Invalid schema for function.'
  return input
    .map((item, at) => {
      if (item.type === 'reasoning' && !item.encrypted_content)
        return `Item with id '${String(item.id)}' not found.`
      if (item.type === 'reasoning')
        return !input[at + 1]?.id && 'Item was provided without its required following item.'
      const answered = (other: Fields) =>
        other.type === 'function_call_output' && other.call_id === item.call_id
      if (item.type === 'function_call' && !input.some(answered))
        return 'No tool output found for function call.'
      if (item.role !== 'assistant' && item.type !== 'function_call') return false
      const n = numberOf(item)
      return (
        n > 0 &&
        !isDeepStrictEqual(input[at - 1], reasoningItem(n)) &&
        'Item was provided without its required reasoning item.'
      )
    })
    .find(Boolean)
}

export function openAi(steps: Step[]): Routes {
  const next = player(steps)
  return {
    '/v1/chat/completions': () =>
      refuse(
        'Function tools with reasoning_effort are not supported in /v1/chat/completions. Please use /v1/responses instead.',
        400,
        { param: 'reasoning_effort' },
      ),
    '/v1/responses': ({ body }: Received<Responses>) => {
      const refusal = responsesObjection(body)
      if (refusal) return refuse(refusal)
      const { n, text, call } = next()
      const sealed = body.include?.includes('reasoning.encrypted_content')
      const output = [
        { ...reasoningItem(n), ...(!sealed && { encrypted_content: null }) },
        call
          ? { ...call, type: 'function_call', id: `fc_${n}`, call_id: call.id }
          : {
              type: 'message',
              id: `msg_${n}`,
              role: 'assistant',
              phase: 'final_answer',
              content: [{ type: 'output_text', text }],
            },
      ]
      return typed([
        { type: 'response.created', response: { output: [], error: null } },
        ...output.map((item) => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { output, usage: { input_tokens: 100, output_tokens: 10 } } },
      ])
    },
  }
}

const thinkingBlock = (n: number) => ({ type: 'thinking', thinking: `Step ${n}`, signature: `signed-${n}` })

export const cacheMarksIn = (body: object) => JSON.stringify(body).split('"cache_control"').length - 1

function messagesObjection({ body, headers }: Received<Chat>) {
  if (!headers['x-api-key'] || !headers['anthropic-version']) return 'x-api-key header is required'
  if (!body.max_tokens) return 'max_tokens: Field required'
  if (cacheMarksIn(body) > 4) return 'A maximum of 4 blocks with cache_control may be provided.'
  return body.messages
    .map(({ role, content }, at) => {
      const blocks = content as Fields[]
      if (role !== (at % 2 ? 'assistant' : 'user')) return 'roles must alternate'
      if (blocks.some(({ text }) => text === '')) return 'text content blocks must be non-empty'
      if (role === 'user') return false
      const used = blocks.find(({ type }) => type === 'tool_use')
      const [result] = (body.messages[at + 1]?.content ?? []) as Fields[]
      if (used && result?.tool_use_id !== used.id)
        return '`tool_use` ids were found without `tool_result` blocks'
      return (
        !isDeepStrictEqual(blocks[0], thinkingBlock(numberOf(blocks))) &&
        'Invalid `signature` in `thinking` block'
      )
    })
    .find(Boolean)
}

export function anthropic(steps: Step[]): Routes {
  const next = player(steps)
  return {
    '/v1/messages': (received: Received<Chat>) => {
      const refusal = messagesObjection(received)
      if (refusal) return refuse(refusal)
      const { n, text, call } = next()
      const start = (index: number, opened: object) => ({
        type: 'content_block_start',
        index,
        content_block: opened,
      })
      const delta = (index: number, piece: object) => ({ type: 'content_block_delta', index, delta: piece })
      const cached = { input_tokens: 100, cache_read_input_tokens: 9000, cache_creation_input_tokens: 800 }
      const usage = cacheMarksIn(received.body) > 0 ? cached : { input_tokens: 9900 }
      return typed([
        { type: 'message_start', message: { content: [], usage: { ...usage, output_tokens: 1 } } },
        start(0, { type: 'thinking', thinking: '', signature: '' }),
        delta(0, { type: 'thinking_delta', thinking: 'Step ' }),
        { type: 'ping' },
        delta(0, { type: 'thinking_delta', thinking: String(n) }),
        delta(0, { type: 'signature_delta', signature: `signed-${n}` }),
        start(
          1,
          call ? { type: 'tool_use', id: call.id, name: call.name, input: {} } : { type: 'text', text: '' },
        ),
        ...Array.from(call?.arguments ?? text, (piece) =>
          delta(
            1,
            call ? { type: 'input_json_delta', partial_json: piece } : { type: 'text_delta', text: piece },
          ),
        ),
        {
          type: 'message_delta',
          delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
          usage: { input_tokens: null, output_tokens: 10 },
        },
        { type: 'message_stop' },
      ])
    },
  }
}
