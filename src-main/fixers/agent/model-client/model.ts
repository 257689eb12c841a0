import { setTimeout as sleep } from 'node:timers/promises'
import type { Span } from '@opentelemetry/api'
import type { Usage } from '../../../core/model.ts'
import { traced } from '../../../core/tracing.ts'
import { count } from '../../../core/words.ts'
import type { AgentOptions, Endpoint } from '../api.ts'
import { type Meter, SET_A_PRICE } from '../budget.ts'
import { tokensIn } from '../tokens.ts'
import type { Completion } from './apis/api.ts'
import { usageOf } from './cost.ts'
import { Dialect, type ModelRequest } from './dialect.ts'
import { askForFacts, assumedContext, type Facts } from './facts.ts'
import { type FailureKind, hostOf, ModelFailure } from './failure.ts'
import { fitMessages } from './fit.ts'
import { type Ask, type Message, type Reply, tokensOf, type ToolSpec } from './messages.ts'
import { checkCompletion, shorterAfter } from './reply-checks.ts'
import { replyFrom } from './reply.ts'
import { streamCompletion } from './stream.ts'

interface ModelContext extends Pick<AgentOptions, 'signal' | 'onEvent' | 'onSend'> {
  meter: Meter
  mask: (messages: readonly Message[]) => Promise<Message[]>
  /** For the timeline: a retry, or a change in how the model is spoken to. */
  notice: (text: string) => void
}

const STALL_MS = 240_000
/** A processor reads some 30 tokens a second. */
const SLOW_STALL_MS = 3_600_000
const MAX_REPLY_TOKENS = 16_384
const MAX_WAIT_MS = 60_000
const SMALLEST_WINDOW = 1024
const retries: Partial<Record<FailureKind, number>> = { rate: 6, outage: 3, stalled: 1, overflow: 4 }

/** One model at one endpoint. Nothing reaches a model but through `complete`, which masks and meters it. */
export class Model {
  readonly #endpoint: Endpoint
  readonly #context: ModelContext
  readonly #dialect: Dialect
  facts: Facts
  #window: number
  #toldOfNoPrice = false

  static async open(endpoint: Endpoint, context: ModelContext): Promise<Model> {
    return new Model(endpoint, context, await askForFacts(endpoint, context.signal))
  }

  private constructor(endpoint: Endpoint, context: ModelContext, facts: Facts) {
    this.#endpoint = endpoint
    this.#context = context
    this.#dialect = new Dialect(endpoint, facts.forgetsCalls)
    this.facts = facts
    this.#window = facts.contextTokens ?? assumedContext(endpoint)
  }

  get name(): string {
    return this.#endpoint.model
  }

  get #replyTokens(): number {
    return Math.min(Math.floor(this.#window / 4), MAX_REPLY_TOKENS)
  }

  /** The tokens left for messages beside these tools and the reply. It shrinks when an overflow says so. */
  room(tools: readonly ToolSpec[] = []): number {
    return this.#window - this.#replyTokens - tokensIn(JSON.stringify(tools))
  }

  complete(ask: Ask): Promise<Reply> {
    const { hostname, port } = new URL(this.#endpoint.baseUrl)
    const attributes = {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': this.#endpoint.provider,
      'gen_ai.request.model': this.name,
      'gen_ai.request.stream': true,
      'server.address': hostname,
      ...(port && { 'server.port': Number(port) }),
    }
    return traced(`chat ${this.name}`, attributes, (span) => this.#completeWithRetries(ask, span))
  }

  async #completeWithRetries(ask: Ask, span: Span): Promise<Reply> {
    const { signal, meter, mask, notice } = this.#context
    signal.throwIfAborted()
    const masked = await mask(ask.messages)
    meter.admit(Math.min(tokensOf(masked), this.room(ask.tools)))
    const tries = new Map<FailureKind, number>()
    let mostTokens = Infinity
    let overflow: ModelFailure | undefined
    for (;;) {
      const window = this.#window
      const room = Math.min(this.room(ask.tools), mostTokens)
      const messages = ask.whole && tokensOf(masked) > room ? null : fitMessages(masked, room)
      if (!messages) throw overflow ?? new ModelFailure('overflow', this.#endpoint)
      const maxTokens = Math.min(ask.maxTokens ?? Infinity, this.#replyTokens)
      const request = this.#dialect.request({ ...ask, messages }, maxTokens)
      try {
        const { completion, sent } = await this.#exchange(request, span)
        if (this.facts.notLoaded) await this.#refreshFacts()
        const reply = replyFrom(completion, request.source, ask.tools ?? [])
        // Only this request gets shorter, since any model may also end its turn with nothing to say.
        mostTokens = shorterAfter(reply, completion, request.ask, this.facts) ?? mostTokens
        if (mostTokens < tokensOf(messages)) continue
        checkCompletion(this.#endpoint, completion, sent)
        return reply
      } catch (failure) {
        if (!(failure instanceof ModelFailure)) throw failure
        if (this.#dialect.outdates(request)) continue
        const adaptation = this.#dialect.adapt(failure, request)
        if (adaptation) {
          notice(`${this.name} refused a request, so Countersign is ${adaptation}.`)
          continue
        }
        const tried = tries.get(failure.kind) ?? 0
        if (tried >= (retries[failure.kind] ?? 0)) throw failure
        tries.set(failure.kind, tried + 1)
        if (failure.kind === 'overflow') {
          overflow = failure
          // A request beside this one may have shrunk the window already.
          if (this.#window >= window) this.#shrink(tokensOf(messages), failure.particulars.window)
        } else await this.#waitOut(failure, tried)
      }
    }
  }

  async #refreshFacts(): Promise<void> {
    this.facts = { ...(await askForFacts(this.#endpoint, this.#context.signal)), notLoaded: false }
    this.#window = this.facts.contextTokens ?? this.#window
  }

  async #exchange({ ask, body, api }: ModelRequest, span: Span) {
    const { signal, meter, onEvent, onSend } = this.#context
    const sent = ask.messages.map(({ content }) => content).join('') + JSON.stringify(ask.tools ?? [])
    const fresh = ask.messages.slice(ask.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    const files = [...new Set(fresh.flatMap((message) => ('files' in message && message.files) || []))]
    const ended = await onSend?.({ tokens: tokensIn(sent), files })
    const started = performance.now()
    let usage: Usage = { inputTokens: 0, outputTokens: 0 }
    let completion: Completion
    try {
      const stallMs = this.facts.mayBeSlow ? SLOW_STALL_MS : STALL_MS
      completion = await streamCompletion(this.#endpoint, body, signal, stallMs, api)
      usage = usageOf(completion, sent, this.facts.price)
      meter.add(usage)
    } finally {
      ended?.()
      // A request that failed still carried code to that host.
      await onEvent({
        type: 'model',
        model: this.name,
        host: hostOf(this.#endpoint.baseUrl),
        usage,
        files,
        durationMs: Math.round(performance.now() - started),
      })
    }
    span.setAttributes({
      'gen_ai.usage.input_tokens': usage.inputTokens,
      'gen_ai.usage.output_tokens': usage.outputTokens,
      'gen_ai.response.finish_reasons': completion.finishReason ? [completion.finishReason] : [],
    })
    if (usage.dollars === undefined && meter.limitsDollars && !this.#toldOfNoPrice) {
      this.#toldOfNoPrice = true
      this.#context.notice(
        `No price is known for ${this.name}, so the dollar budget can't stop it. ${SET_A_PRICE}`,
      )
    }
    return { completion, sent }
  }

  /** A stated window that was already assumed means that the estimate of the prompt was too low. */
  #shrink(promptTokens: number, stated = Infinity): void {
    const guess = Math.min(promptTokens, Math.floor(this.#window * 0.75))
    this.#window = Math.max(stated < this.#window ? stated : guess, SMALLEST_WINDOW)
    this.#context.notice(
      `The prompt was too long for ${this.name}. It now gets ${count(this.#window, 'token')}.`,
    )
  }

  async #waitOut(failure: ModelFailure, tried: number): Promise<void> {
    const { signal, notice } = this.#context
    const backOff = (failure.kind === 'rate' ? 1000 : 400) * 2 ** tried * (1 + Math.random() / 4)
    const waitMs = failure.particulars.retryAfterMs ?? backOff
    if (waitMs > MAX_WAIT_MS) throw failure
    const trouble = failure.kind === 'rate' ? 'is limiting requests' : 'did not finish its answer'
    notice(`${hostOf(this.#endpoint.baseUrl)} ${trouble}. Trying again in ${Math.ceil(waitMs / 1000)} s.`)
    await sleep(waitMs, null, { signal }).catch(() => signal.throwIfAborted())
  }
}
