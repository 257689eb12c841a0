import type { Endpoint } from '../api.ts'
import { isClaude, providerOf } from '../presets.ts'
import { addressOf } from './address.ts'
import { anthropic } from './apis/anthropic.ts'
import type { Api, Body } from './apis/api.ts'
import { chat } from './apis/chat.ts'
import { responses } from './apis/responses.ts'
import { Echo, isAboutOpaqueFields } from './echo.ts'
import type { ModelFailure } from './failure.ts'
import { withCallsAsJson } from './json-calls.ts'
import type { Ask } from './messages.ts'
import { withToolsAsText } from './text-calls.ts'

export interface ModelRequest {
  api: Api
  body: Body
  ask: Ask
  /** The API, endpoint and model: opaque fields mean something to these alone. */
  source: string
  /** How much the dialect had learnt when this was made. */
  lessons: number
}

const demandsResponses =
  /v1\/responses|responses api|not (supported in|accessible via) .*chat\/completions|chatCompletion operation does not work/i
const lacksApi = /api\.responses|not (supported|available).*responses|not implemented|HTTP 501/i

const EFFORT_OFF = 'turning reasoning off, since it takes tools only without it'

function firstApi(endpoint: Endpoint): Api {
  const [provider, { route }] = [providerOf(endpoint), addressOf(endpoint.baseUrl)]
  if (provider === 'openai' || route === 'responses') return responses
  return provider === 'anthropic' || route === 'messages' ? anthropic : chat
}

/** How one model at one endpoint wants its requests. It starts from the standard and learns from refusals. */
export class Dialect {
  readonly #endpoint: Endpoint
  readonly #forgetsCalls: boolean
  readonly #dropped = new Set<string>()
  readonly #echo = new Echo()
  readonly #apisTried = new Set<Api>()
  #api: Api
  #lessons = 0
  #cache: boolean
  #toolsAsText: boolean
  #mindsEffort = false

  constructor(endpoint: Endpoint, forgetsCalls: boolean) {
    this.#forgetsCalls = this.#toolsAsText = forgetsCalls
    this.#endpoint = endpoint
    this.#api = firstApi(endpoint)
    this.#cache = isClaude(endpoint) || this.#api === anthropic
  }

  request(ask: Ask, maxTokens: number): ModelRequest {
    const { model, baseUrl } = this.#endpoint
    const api = this.#api
    const source = `${model} at ${addressOf(baseUrl).root} by ${api.name}`
    const isHeld = this.#forgetsCalls && ask.acts
    const spoken = isHeld ? withCallsAsJson(ask) : this.#toolsAsText ? withToolsAsText(ask) : ask
    const whole = api.body(
      { ...spoken, messages: this.#echo.prepare(spoken.messages, source) },
      {
        model: api === responses ? (addressOf(baseUrl).deployment ?? model) : model,
        maxTokens,
        dropped: this.#dropped,
        // Writing to the cache costs extra, which only a conversation earns back.
        cache: this.#cache && ask.tools !== undefined,
        effortOff: this.#mindsEffort,
      },
    )
    const kept = Object.entries(whole).filter(([field]) => !this.#dropped.has(field))
    return { api, body: Object.fromEntries(kept), ask, source, lessons: this.#lessons }
  }

  /** Requests run side by side, so another one's refusal may have taught the dialect since this was made. */
  outdates({ lessons }: ModelRequest): boolean {
    return lessons < this.#lessons
  }

  /** Learns from the refusal of `sent`. Returns what it will do differently, or null if nothing would help. */
  adapt(failure: ModelFailure, sent: ModelRequest): string | null {
    const lesson = this.#learn(failure, sent)
    if (lesson) this.#lessons += 1
    return lesson
  }

  #learn({ kind, particulars }: ModelFailure, sent: ModelRequest): string | null {
    if (['rate', 'quota', 'overflow', 'stalled', 'unreachable'].includes(kind)) return null
    const words = `${particulars.param ?? ''} ${particulars.said ?? ''}`.trim()
    const { api, ask, source } = sent
    if (isAboutOpaqueFields(words)) return this.#echo.adapt(words, ask.messages, source)
    const missing = api !== chat && (kind === 'address' || lacksApi.test(words))
    if (missing) return this.#turnTo(chat)
    const mindsEffort = api === chat && Boolean(sent.body.tools) && /reasoning_effort/i.test(words)
    const newlyMinded = mindsEffort && !this.#mindsEffort
    this.#mindsEffort ||= mindsEffort
    if (api === chat && (mindsEffort || demandsResponses.test(words)) && !this.#apisTried.has(responses))
      return this.#turnTo(responses)
    if (newlyMinded) return EFFORT_OFF
    if (kind === 'no_tools') return this.#describeTools(sent)
    if (kind !== 'rejected') return null
    return (
      this.#echo.adapt(words, ask.messages, source) ??
      this.#leaveOut(words, sent) ??
      this.#echo.withhold(ask.messages, source) ??
      (/tool|function|reasoning_effort/i.test(words) ? this.#describeTools(sent) : null)
    )
  }

  #turnTo(api: Api): string {
    this.#apisTried.add(this.#api)
    this.#api = api
    return api === chat && this.#mindsEffort ? EFFORT_OFF : `turning to ${api.name}`
  }

  #leaveOut(words: string, { api, body, ask }: ModelRequest): string | null {
    if (this.#cache && ask.tools && /cache_control|content.*(string|type)|prompt cach/i.test(words)) {
      this.#cache = false
      return 'no longer asking for its prompt cache'
    }
    const named = Object.entries(api.optional).find(
      ([field, said]) => body[field] !== undefined && said.test(words),
    )
    // A server that lacks structured output does not always say which field it minds.
    const field = named?.[0] ?? (body[api.schemaField] ? api.schemaField : null)
    if (!field) return null
    this.#dropped.add(field)
    return `leaving out ${field}`
  }

  #describeTools({ body }: ModelRequest): string | null {
    if (!body.tools) return null
    this.#toolsAsText = true
    return 'describing the tools in text, since it does not take tool calls'
  }
}
