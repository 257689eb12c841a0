import type { AgentOptions, Endpoint } from './api.ts'
import { Meter } from './budget.ts'
import { baseUrlFor } from './model-client/address.ts'
import { conversationMasker } from './model-client/masking.ts'
import { Model } from './model-client/model.ts'
import { specsOf, type Tool } from './tools/tool.ts'

/** A run's way to its endpoint: the model in use, the budget, and what the requester says meanwhile. */
export class ModelSession {
  readonly options: AgentOptions
  readonly meter: Meter
  /** Aborted when the run is cancelled or its time is up. */
  readonly signal: AbortSignal
  readonly mask: ReturnType<typeof conversationMasker>
  readonly steering: string[] = []
  notice: (text: string) => void = () => {}
  escalatedTo: string | undefined
  /** The model has shown that it can call a tool. */
  callsTools = false
  #model: Promise<Model> | undefined

  constructor(options: AgentOptions) {
    this.options = options
    this.meter = new Meter(options.budget)
    this.signal = AbortSignal.any([options.signal, this.meter.timeUp])
    this.mask = conversationMasker(options.masker)
  }

  model(): Promise<Model> {
    return (this.#model ??= this.#open(this.options.endpoint))
  }

  /** The tokens that the model in use has left for messages, beside these tools. */
  async room(tools: readonly Tool[]): Promise<number> {
    return (await this.model()).room(specsOf(tools))
  }

  /** Hands the rest of the run to the stronger model. False when there is none left to turn to. */
  escalate(): boolean {
    const { endpoint } = this.options
    const stronger = endpoint.escalationModel
    if (!stronger || stronger === endpoint.model || this.escalatedTo) return false
    this.escalatedTo = stronger
    this.#model = this.#open({
      ...endpoint,
      baseUrl: baseUrlFor(endpoint.baseUrl, stronger),
      model: stronger,
    })
    return true
  }

  #open(endpoint: Endpoint): Promise<Model> {
    const { signal, meter, mask, options } = this
    return Model.open(endpoint, {
      signal,
      meter,
      mask,
      onEvent: options.onEvent,
      onSend: options.onSend,
      notice: (text) => this.notice(text),
    })
  }
}
