import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { type Actor, roles } from '../core/actor.ts'
import { errorCode, messageOf, Refusal, refusalCodes } from '../core/refusal.ts'
import { systemTrouble } from '../core/system-errors.ts'

export type LinkState = 'connected' | 'unreachable' | 'signed_out'

export interface Patience {
  timeLimitMs?: number
  signal?: AbortSignal | undefined
  /** It changes nothing, so it is given up as soon as the server is found to be away. */
  onlyReads?: boolean
}

const TIME_LIMIT_MS = 60_000
const SIGN_IN_MS = 15_000
/** The wait for news doubles as a heartbeat, so a server that has frozen is noticed within its time limit. */
const WATCH_SECONDS = 2
const HEARTBEAT_MS = 10_000
const RETRY_MS: Record<LinkState, number> = { connected: 1000, unreachable: 1000, signed_out: 10_000 }

/** These need only the server's store, so when they are unavailable, everything is. */
const VITAL = ['/api/call/actor.me', '/api/call/audit.head']
const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH']

/** The server gave no answer, or can't read its store. */
export class ServerAway extends Refusal {
  /** The request may have been carried out all the same. */
  readonly inDoubt: boolean

  constructor(message: string, inDoubt: boolean, options?: ErrorOptions) {
    super('unavailable', message, options)
    this.inDoubt = inDoubt
  }
}

/** A check's output may have been cut in the middle of a character, which the server would refuse. */
const wholeCharacters = (_key: string, value: unknown) =>
  typeof value === 'string' ? value.toWellFormed() : value

const refusalBody = z.object({
  error: z.object({
    code: z.enum(refusalCodes).catch('unavailable'),
    message: z.string(),
    line: z.int().optional(),
  }),
})

const meBody = z.object({ actor: z.object({ id: z.string(), name: z.string(), role: z.enum(roles) }) })

/** The address as it is kept: without `/api` or a slash at its end. */
export function serverUrl(given: string): string {
  const url = URL.parse(given.trim())
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    const rule = 'One looks like https://countersign.example.com, and holds no password or query.'
    throw new Refusal('invalid', `That is not a server's URL. ${rule}`)
  }
  return url.origin + url.pathname.replace(/(\/api)?\/*$/, '')
}

/** A workstation's line to its team's server, as the owner of one token. */
export class TeamLink {
  readonly url: string
  readonly #token: string | null
  readonly #onChange: () => void
  #state: LinkState
  #actor: Actor | null = null
  #problem: string | null = null
  #reads = new AbortController()

  /** `onChange` is called when the state changes and, during `follow`, when the team's log grows. */
  constructor(url: string, token: string | null, onChange: () => void) {
    this.url = url
    this.#token = token
    this.#onChange = onChange
    this.#state = token ? 'connected' : 'signed_out'
  }

  get state(): LinkState {
    return this.#state
  }

  /** Why it is unreachable. */
  get problem(): string | null {
    return this.#state === 'unreachable' ? this.#problem : null
  }

  call<Output>(useCase: string, input: unknown, patience?: Patience): Promise<Output> {
    return this.json(`/api/call/${useCase}`, input, patience)
  }

  /** A POST, or without a body a GET. */
  async json<Output>(path: string, body?: unknown, patience: Patience = {}): Promise<Output> {
    const limit = AbortSignal.timeout(patience.timeLimitMs ?? TIME_LIMIT_MS)
    const signal = AbortSignal.any([
      limit,
      ...(patience.signal ? [patience.signal] : []),
      ...(patience.onlyReads ? [this.#reads.signal] : []),
    ])
    const response = await this.#send(path, body, signal)
    const output = await response.json().catch((error: unknown) => this.#lost(error, signal))
    this.#become('connected')
    return output as Output
  }

  /** An answer of any size, which may take any time. */
  async download(path: string, body: unknown, signal?: AbortSignal) {
    const response = await this.#send(path, body, signal)
    const lost = (error: unknown) => this.#lost(error, signal)
    async function* chunks(): AsyncGenerator<Uint8Array> {
      try {
        yield* response.body ?? []
      } catch (error) {
        lost(error)
      }
    }
    return { headers: response.headers, chunks: chunks() }
  }

  /** The token's owner, and what they may do, as the server has it now. */
  async whoAmI<Me extends { actor: Actor }>(): Promise<Me> {
    const me = await this.call<Me>('actor.me', {}, { timeLimitMs: SIGN_IN_MS, onlyReads: true })
    if (!meBody.safeParse(me).success) this.#lost("its answer is not a Countersign server's")
    this.#actor = { ...me.actor, server: this.url }
    return { ...me, actor: this.#actor }
  }

  /** While the server is away, the last that was heard stands, so that a run can still be read or cancelled. */
  async actor(): Promise<Actor> {
    const known = () => (this.#state === 'unreachable' ? this.#actor : null)
    return (
      known() ??
      this.whoAmI().then(
        ({ actor }) => actor,
        (error: unknown) => known() ?? Promise.reject(error),
      )
    )
  }

  async follow(signal: AbortSignal): Promise<void> {
    let after: number | undefined
    while (!signal.aborted) {
      try {
        const input = { after, waitSeconds: WATCH_SECONDS }
        const patience = { signal, timeLimitMs: HEARTBEAT_MS }
        const { seq } = await this.call<{ seq: number }>('audit.head', input, patience)
        if (seq !== after) this.#onChange()
        after = seq
      } catch (error) {
        if (error instanceof ServerAway) {
          this.#reads.abort(error)
          this.#reads = new AbortController()
        }
        // The state says what went wrong. The next answer must come at once, to show that the server is back.
        after = undefined
        await sleep(RETRY_MS[this.#state], null, { signal }).catch(() => undefined)
      }
    }
  }

  async #send(path: string, body: unknown, signal: AbortSignal | undefined): Promise<Response> {
    if (!this.#token || !/^[!-~]+$/.test(this.#token)) {
      const next = 'Give one in the app or in COUNTERSIGN_TOKEN, or disconnect.'
      throw new Refusal('unauthenticated', `The team's server at ${this.url} needs a token. ${next}`)
    }
    const response = await fetch(this.url + path, {
      headers: { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' },
      redirect: 'error',
      ...(body !== undefined && { method: 'POST', body: JSON.stringify(body, wholeCharacters) }),
      ...(signal && { signal }),
    }).catch((error: unknown) => this.#lost(error, signal))
    if (response.ok) return response
    const refused = refusalBody.safeParse(await response.json().catch(() => null)).data?.error
    if (!refused) return this.#lost(`the answer was HTTP ${response.status}`)
    if (refused.code === 'unauthenticated') this.#become('signed_out')
    if (refused.code === 'unavailable' && VITAL.includes(path))
      this.#away(`The team's server at ${this.url} is not working. ${refused.message}`, false)
    throw new Refusal(refused.code, refused.message, { line: refused.line })
  }

  #lost(error: unknown, signal?: AbortSignal): never {
    if (signal?.aborted && !(signal.reason instanceof Error && signal.reason.name === 'TimeoutError'))
      throw signal.reason
    const cause = (error instanceof Error && error.cause) || error
    const why = signal?.aborted
      ? 'it does not answer'
      : cause instanceof SyntaxError
        ? 'its answer is not JSON'
        : (systemTrouble(cause)?.why ?? messageOf(cause))
    const inDoubt = !NEVER_SENT.includes(errorCode(cause) ?? '')
    this.#away(`The team's server at ${this.url} can't be reached (${why}).`, inDoubt)
  }

  #away(problem: string, inDoubt: boolean): never {
    const isNews = problem !== this.problem
    this.#problem = problem
    this.#state = 'unreachable'
    if (isNews) this.#onChange()
    throw new ServerAway(problem, inDoubt)
  }

  #become(state: LinkState): void {
    if (state === this.#state) return
    this.#state = state
    this.#onChange()
  }
}
