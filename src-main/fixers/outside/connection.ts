import { once } from 'node:events'
import { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import {
  client,
  type ClientConnection,
  type InitializeResponse,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type StopReason,
} from '@agentclientprotocol/sdk'
import type { AgentProgram } from '../../core/outside-agent.ts'
import type { SandboxedProcess } from '../../core/ports.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { version } from '../../core/version.ts'

const AUTHENTICATION_REQUIRED = RequestError.authRequired().code
const GREETING_SECONDS = 120
/** For an agent to save its session before it is ended. */
const GRACE_MS = 2000
const KEPT_ERROR_OUTPUT = 4000

export interface AgentHandlers {
  update(update: SessionUpdate): void
  permission(request: RequestPermissionRequest): Promise<RequestPermissionResponse>
}

/** One session with an agent's process, over the Agent Client Protocol. Its failures are Refusals. */
export class AgentConnection implements AsyncDisposable {
  sessionId = ''
  readonly #program: AgentProgram
  readonly #child: SandboxedProcess
  readonly #signal: AbortSignal
  readonly #connection: ClientConnection
  #errorOutput = ''
  /** A session that is being loaded repeats all that was said in it. */
  #prompted = false

  /** `signal` ends every wait. */
  constructor(program: AgentProgram, child: SandboxedProcess, signal: AbortSignal, handlers: AgentHandlers) {
    this.#program = program
    this.#child = child
    this.#signal = signal
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#errorOutput = (this.#errorOutput + text).slice(-KEPT_ERROR_OUTPUT)
    })
    this.#connection = client({ name: 'countersign' })
      .onNotification('session/update', ({ params }) => {
        if (this.#prompted) handlers.update(params.update)
      })
      .onRequest('session/request_permission', ({ params }) => handlers.permission(params))
      .connect(
        ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>),
      )
    const close = () => this.#connection.close()
    // Something that it started may hold the pipe open.
    child.exited.then(close, close)
  }

  /** It gets no file or terminal service, so that all it does happens inside its sandbox. */
  async greet(): Promise<InitializeResponse> {
    const { name } = this.#program
    const silent = new Refusal(
      'unavailable',
      `${name} did not answer in ${GREETING_SECONDS} seconds. Check that its command starts it in Agent Client Protocol mode.`,
    )
    const timer = setTimeout(() => this.#connection.close(silent), GREETING_SECONDS * 1000)
    const greeting = await this.#answer(
      this.#connection.agent.request('initialize', {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: {},
        clientInfo: { name: 'countersign', version },
      }),
    ).finally(() => clearTimeout(timer))
    if (greeting.protocolVersion === PROTOCOL_VERSION) return greeting
    throw new Refusal(
      'unavailable',
      `${name} speaks version ${greeting.protocolVersion} of the Agent Client Protocol, and Countersign speaks version ${PROTOCOL_VERSION}.`,
    )
  }

  async begin(cwd: string): Promise<void> {
    const session = await this.#answer(this.#connection.agent.request('session/new', { cwd, mcpServers: [] }))
    this.sessionId = session.sessionId
  }

  /** false when the agent can't continue sessions, or no longer has this one. */
  async resume(
    { agentCapabilities: can }: InitializeResponse,
    cwd: string,
    sessionId: string,
  ): Promise<boolean> {
    if (!can?.loadSession && !can?.sessionCapabilities?.resume) return false
    const method = can.sessionCapabilities?.resume ? 'session/resume' : 'session/load'
    const request = this.#connection.agent.request(method, { cwd, sessionId, mcpServers: [] })
    const resumed = await this.#answer(
      request.then(
        () => true,
        () => false,
      ),
    )
    if (resumed) this.sessionId = sessionId
    return resumed
  }

  async prompt(text: string): Promise<StopReason> {
    this.#prompted = true
    const request = this.#connection.agent.request('session/prompt', {
      sessionId: this.sessionId,
      prompt: [{ type: 'text', text }],
    })
    return (await this.#answer(request)).stopReason
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { stdin, exited } = this.#child
    const grace = sleep(GRACE_MS, null, { ref: false })
    if (this.#signal.aborted && this.sessionId) {
      const told = this.#connection.agent.notify('session/cancel', { sessionId: this.sessionId })
      await Promise.race([told.catch(() => undefined), grace])
    }
    stdin.end()
    await Promise.race([exited, grace])
    this.#child.kill()
    await exited
  }

  async #answer<T>(request: Promise<T>): Promise<T> {
    const answered = new AbortController()
    try {
      request.catch(() => undefined)
      this.#signal.throwIfAborted()
      await Promise.race([request, once(this.#signal, 'abort', { signal: answered.signal })])
      this.#signal.throwIfAborted()
      return await request
    } catch (error) {
      this.#signal.throwIfAborted()
      throw await this.#explain(error)
    } finally {
      answered.abort()
    }
  }

  async #explain(error: unknown): Promise<Refusal> {
    const { name, login } = this.#program
    if (error instanceof Refusal) return error
    if (error instanceof RequestError) {
      const data = error.data ? JSON.stringify(error.data) : '{}'
      const said = `It said: ${error.message}${data === '{}' ? '' : ` ${data.slice(0, 500)}`}`
      const how = login ? `Run "${login}" in a terminal` : 'Sign in to it in a terminal'
      return error.code === AUTHENTICATION_REQUIRED
        ? new Refusal(
            'unauthenticated',
            `${name} is not signed in. ${how}, and try again. It said: ${error.message}`,
          )
        : new Refusal('unavailable', `${name} failed. ${said}`)
    }
    const code = await Promise.race([this.#child.exited, sleep(GRACE_MS, undefined, { ref: false })])
    const lines = stripVTControlCharacters(this.#errorOutput).split(/\r?\n/)
    // A stack's frames would crowd out its message.
    const lastLines = lines
      .filter((line) => !/^\s*(at |$)/.test(line))
      .slice(-8)
      .join('\n')
    const what =
      code === undefined
        ? `broke off (${messageOf(error)})`
        : `ended ${code === null ? 'on a signal' : `with exit code ${code}`} before it was done`
    return new Refusal('unavailable', `${name} ${what}.${lastLines && ` Its last output: "${lastLines}"`}`)
  }
}
