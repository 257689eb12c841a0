import type { ServiceEvent } from '../use-case/events.ts'

const POLL_MS = 400

type Listener = (event: ServiceEvent) => void

/** Delivers events, and while anyone listens, notices what other processes add to the audit log. */
export class EventBus {
  readonly #listeners = new Set<Listener>()
  readonly #headSeq: () => Promise<number>
  #seen: number | null = null
  #timer: NodeJS.Timeout | undefined

  constructor(headSeq: () => Promise<number>) {
    this.#headSeq = headSeq
  }

  emit(event: ServiceEvent): void {
    for (const listener of this.#listeners) listener(event)
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener)
    this.#timer ??= setInterval(() => void this.look(), POLL_MS).unref()
    void this.look()
    return () => {
      this.#listeners.delete(listener)
      if (this.#listeners.size === 0) this.close()
    }
  }

  /** Emits `changed` if the log has moved. A store that can't be read just now is tried at the next poll. */
  async look(): Promise<void> {
    if (this.#listeners.size === 0) return
    const head = await this.#headSeq().catch(() => this.#seen)
    if (head === this.#seen) return
    this.#seen = head
    this.emit({ type: 'changed' })
  }

  close(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
    this.#listeners.clear()
  }
}
