import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { Activity } from '../../core/run.ts'

const LONGEST_LINE = 200
const LONGEST_DETAIL = 4000
/** A message comes in pieces. After this long a silence, its whole lines are shown. */
const QUIET_MS = 1000

export interface ToolUse {
  kind: string
  paths: string[]
  outcome: Activity['outcome']
}

export interface TranscriptListener {
  line(activity: Omit<Activity, 'at'>): Promise<void>
  toolUsed(use: ToolUse): Promise<void>
}

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text

function detailOf({ content, rawInput }: ToolCallUpdate): string {
  const input = rawInput ? JSON.stringify(rawInput, null, 2) : '{}'
  const texts = (content ?? []).flatMap((part) => {
    if (part.type === 'diff') return input === '{}' ? [`${part.path}\n${part.newText}`] : []
    return part.type === 'content' && part.content.type === 'text' ? [part.content.text] : []
  })
  return [...(input === '{}' ? [] : [input]), ...texts].join('\n')
}

/** Turns an agent's stream of updates into masked lines of Activity, in the order that they came. */
export class Transcript {
  /** What it said after its last tool call. */
  lastWords = ''
  readonly #root: string
  readonly #mask: (text: string) => Promise<string>
  readonly #listener: TranscriptListener
  readonly #calls = new Map<string, ToolCallUpdate>()
  readonly #refused = new Set<string>()
  #unshown = ''
  #quiet: NodeJS.Timeout | undefined
  #written: Promise<void> = Promise.resolve()

  constructor(root: string, mask: (text: string) => Promise<string>, listener: TranscriptListener) {
    this.#root = root
    this.#mask = mask
    this.#listener = listener
  }

  add(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.#unshown += update.content.text
      this.lastWords += update.content.text
      clearTimeout(this.#quiet)
      this.#quiet = setTimeout(() => this.#showMessage(this.#unshown.lastIndexOf('\n') + 1), QUIET_MS)
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      const call = this.#merge(update)
      this.lastWords = ''
      if (call.status === 'completed' || call.status === 'failed') this.#showCall(call)
    } else if (update.sessionUpdate === 'plan') {
      const steps = update.entries.map(({ content, status }) => `${content} (${status.replace('_', ' ')})`)
      this.#showMessage()
      this.#show('step', 'ok', 'Its plan', steps.join('\n'))
    }
  }

  /** A call that waits for permission, in words for the user. */
  async describe(update: ToolCallUpdate): Promise<{ title: string; detail: string }> {
    const call = this.#merge(update)
    await this.#written
    return {
      title: await this.clean(this.#titleOf(call), LONGEST_LINE),
      detail: await this.clean(detailOf(call), LONGEST_DETAIL),
    }
  }

  refused({ toolCallId }: ToolCallUpdate): void {
    this.#refused.add(toolCallId)
  }

  /** Shows what is left, with calls that never ended as failed. */
  endTurn(): Promise<void> {
    this.#showMessage()
    for (const call of this.#calls.values()) this.#showCall(call)
    return this.#written
  }

  /** Masked before it is cut, since half a secret would not be recognised. */
  async clean(text: string, most: number): Promise<string> {
    return shortened(await this.#mask(this.#relative(text.trim())), most)
  }

  /** Some agents name a file from the root, without the first slash. */
  #relative(text: string): string {
    return text.replaceAll(`${this.#root}/`, '').replaceAll(`${this.#root.slice(1)}/`, '')
  }

  #titleOf({ title, kind }: ToolCallUpdate): string {
    const shown = this.#relative(title ?? '') || 'A tool'
    // A bare path or command does not say what was done with it.
    const bare = kind && kind !== 'other' && !/^[A-Z]\w*[: ]/.test(shown) && shown !== kind
    return (bare ? `${kind} ${shown}` : shown).replaceAll(/\s+/g, ' ')
  }

  #merge(update: ToolCallUpdate): ToolCallUpdate {
    this.#showMessage()
    const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined)
    const { toolCallId } = update
    const call = { ...this.#calls.get(toolCallId), ...Object.fromEntries(given), toolCallId }
    this.#calls.set(toolCallId, call)
    return call
  }

  #showCall(call: ToolCallUpdate): void {
    this.#calls.delete(call.toolCallId)
    const refused = this.#refused.delete(call.toolCallId)
    const outcome = refused ? 'refused' : call.status === 'completed' ? 'ok' : 'failed'
    const paths = (call.locations ?? [])
      .slice(0, 20)
      .map(({ path }) => shortened(this.#relative(path), LONGEST_LINE))
    this.#show('tool', outcome, this.#titleOf(call), detailOf(call))
    this.#next(() => this.#listener.toolUsed({ kind: call.kind ?? 'other', paths, outcome }))
  }

  #showMessage(length = this.#unshown.length): void {
    clearTimeout(this.#quiet)
    const message = this.#unshown.slice(0, length).trim()
    this.#unshown = this.#unshown.slice(length)
    const isLong = message.length > LONGEST_LINE || message.includes('\n')
    if (message) this.#show('model', 'ok', message, isLong ? message : '')
  }

  #show(kind: Activity['kind'], outcome: Activity['outcome'], text: string, detail: string): void {
    this.#next(async () =>
      this.#listener.line({
        kind,
        outcome,
        text: (await this.clean(text, LONGEST_LINE)).replaceAll(/\s+/g, ' '),
        ...(detail && { detail: await this.clean(detail, LONGEST_DETAIL) }),
      }),
    )
  }

  #next(step: () => Promise<void>): void {
    this.#written = this.#written.then(step)
    // `endTurn` gives the error.
    this.#written.catch(() => undefined)
  }
}
