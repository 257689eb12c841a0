import type { JsonObject } from './json.ts'
import type { Message, Opaque, Reasoning } from './messages.ts'

type Turn = Extract<Message, { role: 'assistant' }>

/** What some endpoints demand even of a turn that another model wrote, and what they take in its place. */
const standIns: { demand: RegExp; fields?: JsonObject; firstCall?: JsonObject }[] = [
  {
    demand: /reasoning_content.*(passed back|missing)|missing.*reasoning_content/i,
    fields: { reasoning_content: ' ' },
  },
  {
    demand: /missing (a |the )?thought.?signature/i,
    firstCall: { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } },
  },
]

const unverified =
  /(invalid|corrupt\w*)\W+(thought.?)?signature|signature.*(invalid|not valid)|encrypted.content.*(verified|decrypt)|invalid_encrypted_content|item with id.*not found|without its required|thinking.*cannot be modified/i

export const isAboutOpaqueFields = (words: string): boolean =>
  unverified.test(words) || standIns.some(({ demand }) => demand.test(words))

const namesIn = ({ fields, calls }: Opaque) => [fields, ...Object.values(calls)].flatMap(Object.keys)

/** Decides which of a conversation's opaque fields go back. At first that is all that came from this source. */
export class Echo {
  readonly #refusedNames = new Set<string>()
  readonly #withheld = new WeakSet<Reasoning>()
  readonly #standIns = new Set<(typeof standIns)[number]>()

  /** The messages, each with just what this source gets back. */
  prepare(messages: readonly Message[], source: string): Message[] {
    return messages.map((message) =>
      message.role === 'assistant' ? { ...message, reasoning: this.#of(message, source) } : message,
    )
  }

  #own({ reasoning }: Turn, source: string): Reasoning | undefined {
    return reasoning?.source === source && !this.#withheld.has(reasoning) ? reasoning : undefined
  }

  #sentIn(messages: readonly Message[], source: string): Reasoning[] {
    return messages.flatMap((message) => (message.role === 'assistant' && this.#own(message, source)) || [])
  }

  #of(turn: Turn, source: string): Reasoning {
    const own = this.#own(turn, source)
    const allowed = (fields: JsonObject = {}) =>
      Object.fromEntries(Object.entries(fields).filter(([name]) => !this.#refusedNames.has(name)))
    const fields = allowed(own?.fields)
    const calls = Object.fromEntries(turn.calls.map(({ id }) => [id, allowed(own?.calls[id])]))
    const first = turn.calls[0]?.id
    for (const standIn of this.#standIns) {
      for (const [name, value] of Object.entries(standIn.fields ?? {})) fields[name] ||= value
      if (first) calls[first] = { ...standIn.firstCall, ...calls[first] }
    }
    return { source, fields, calls, items: own?.items ?? [] }
  }

  /** Learns from a refusal that names its cause. Returns what it will do differently. */
  adapt(words: string, messages: readonly Message[], source: string): string | null {
    const demanded = standIns.find(({ demand }) => demand.test(words))
    if (demanded) {
      if (this.#standIns.has(demanded)) return null
      this.#standIns.add(demanded)
      return 'marking the turns that hold none of its reasoning'
    }
    if (unverified.test(words)) return this.withhold(messages, source)
    const said = new Set(words.match(/\w+/g))
    const named = this.#sentIn(messages, source)
      .flatMap(namesIn)
      .find((name) => said.has(name) && name !== 'function' && !this.#refusedNames.has(name))
    if (!named) return null
    this.#refusedNames.add(named)
    return `no longer sending ${named} back`
  }

  /** Gives up the opaque fields of these turns. Those of later turns go back again. */
  withhold(messages: readonly Message[], source: string): string | null {
    const sent = this.#sentIn(messages, source)
    for (const reasoning of sent) this.#withheld.add(reasoning)
    return sent.length > 0 ? 'leaving out its earlier reasoning' : null
  }
}
