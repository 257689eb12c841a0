import { digestOf } from '../../core/revision.ts'
import { LoopWatch } from './loop-watch.ts'
import { fitMessages } from './model-client/fit.ts'
import { type Message, type Reply, tokensOf } from './model-client/messages.ts'
import { clip } from './tokens.ts'
import type { ToolContext } from './tool-context.ts'
import { runCall } from './tools/run-call.ts'
import { specsOf, type Tool } from './tools/tool.ts'

export class Stuck extends Error {
  override readonly name = 'Stuck'

  constructor(how: string) {
    super(`The model ${how}, so it was stopped. Try again, or set a stronger model in Settings.`)
  }
}

interface Manner {
  /** The first request must reach the model whole, because its files count as read. */
  whole?: boolean
  /** It runs beside others, so it takes no steering. */
  aside?: boolean
}

const REPLIES_WITHOUT_A_CHANGE = 80
const MOST_RESULT_TOKENS = 24_000
/** The share of its room that a full conversation is cut back to. */
const AFTER_MAKING_ROOM = 0.6
/** A small model that has not come to the point by now never will. */
const SMALL_MODEL_REPLY_TOKENS = 400

/** The loop: ask the model, carry out its calls, and ask again until it replies without one. */
export class Conversation {
  readonly messages: Message[]
  readonly tools: readonly Tool[]
  readonly #context: ToolContext
  readonly #manner: Manner
  replies = 0
  /** Every reply so far ran into the output limit before it made a call. */
  onlyCutOff = true

  constructor(context: ToolContext, tools: readonly Tool[], messages: Message[], manner: Manner = {}) {
    this.#context = context
    this.tools = tools
    this.messages = messages
    this.#manner = manner
  }

  say(content: string, short?: string): void {
    this.messages.push({ role: 'user', content, short })
  }

  /** Identifies what the workspace holds. */
  async state(): Promise<string> {
    const { editSession, drafter } = this.#context
    return `${drafter.kept} ${digestOf({ edits: await editSession.openEdits(), commands: [], barePatch: null })}`
  }

  /** Runs to the end of the model's turn, and returns its last reply. */
  async turn(): Promise<Reply> {
    const { modelSession, drafter } = this.#context
    const watch = new LoopWatch()
    const started = { replies: this.replies, kept: drafter.kept }
    for (;;) {
      if (this.replies - started.replies >= REPLIES_WITHOUT_A_CHANGE * (1 + drafter.kept - started.kept)) {
        throw new Stuck('went on and on without finishing a change')
      }
      const reply = await this.#ask()
      if (reply.calls.length > 0) await this.#carryOut(reply, watch)
      else if (this.#manner.aside || modelSession.steering.length === 0) return reply
    }
  }

  /** An endpoint reads a prompt again from the first message that changed, so much is cut at once, and seldom. */
  async #makeRoom(): Promise<void> {
    const { modelSession } = this.#context
    const room = await modelSession.room(this.tools)
    if (this.replies === 0 || tokensOf(this.messages) <= room) return
    const masked = await modelSession.mask(this.messages)
    const fitted = fitMessages(masked, room * AFTER_MAKING_ROOM)
    if (fitted && fitted.at(-1) === masked.at(-1)) this.messages.splice(0, Infinity, ...fitted)
  }

  async #ask(): Promise<Reply> {
    const { modelSession, editSession, masker } = this.#context
    for (const text of this.#manner.aside ? [] : modelSession.steering.splice(0))
      this.say(`The requester adds: ${text}`)
    await this.#makeRoom()
    const model = await modelSession.model()
    const reply = await model.complete({
      messages: this.messages,
      tools: specsOf(this.tools),
      acts: true,
      whole: this.#manner.whole && this.replies === 0,
      maxTokens: model.facts.small && !modelSession.callsTools ? SMALL_MODEL_REPLY_TOKENS : undefined,
    })
    this.replies += 1
    this.onlyCutOff &&= reply.cutOff && reply.calls.length === 0
    this.messages.push({
      role: 'assistant',
      content: reply.text,
      calls: reply.calls,
      reasoning: reply.reasoning,
    })
    if (reply.text && !this.#manner.aside) {
      const said = await masker.mask(reply.text)
      const text = said.replace(/\s+/g, ' ').slice(0, 160)
      editSession.note({
        kind: 'model',
        outcome: 'ok',
        text,
        ...(said !== text && { detail: clip(said, 1500) }),
      })
    }
    return reply
  }

  async #carryOut({ calls }: Reply, watch: LoopWatch): Promise<void> {
    const { modelSession } = this.#context
    const room = await modelSession.room(this.tools)
    const share = Math.max(Math.min(room / 4 / calls.length, MOST_RESULT_TOKENS), 400)
    let stuck: string | null = null
    for (const call of calls) {
      modelSession.signal.throwIfAborted()
      const result = await runCall(call, this.tools, this.#context, share)
      this.messages.push({ role: 'tool', callId: call.id, content: result.text, files: result.files })
      modelSession.callsTools ||= result.outcome === 'ok'
      stuck ??= watch.observe(call, result, this.#manner.aside ? '' : await this.state())
    }
    if (stuck) throw new Stuck(stuck)
  }
}
