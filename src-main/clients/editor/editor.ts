import { ErrorCodes } from 'vscode-jsonrpc/node'
import { Refusal } from '../../core/refusal.ts'
import { preloadUseCases } from '../../host/preload.ts'
import { openService } from '../../host/service.ts'
import { parseInput } from '../../use-case/use-case.ts'
import { type Lent, parseConfiguration } from './configuration.ts'
import { protocolError } from './errors.ts'
import { changeMethods } from './methods/changes.ts'
import type { Method, MethodName, Methods } from './methods/method.ts'
import { runMethods } from './methods/runs.ts'
import { setupMethods } from './methods/setup.ts'
import { workMethods } from './methods/work.ts'
import { forwardEvents, type Notify } from './notifications.ts'
import { type Credentials, Session } from './session.ts'

export interface EditorOptions {
  credentials: Credentials
  /** The command line's, for as long as the editor names none. */
  model: Lent['model']
  notify: Notify
}

/** All that an editor can reach. No use case is called by a name that the editor gives. */
const methods: Methods<MethodName> = { ...setupMethods, ...workMethods, ...runMethods, ...changeMethods }

/** An editor's door onto the service, which it opens when a request first needs it. */
export class Editor {
  readonly #options: EditorOptions
  readonly #closing = new AbortController()
  readonly #answering = new Set<Promise<unknown>>()
  #lent: Lent
  #session: Promise<Session> | undefined

  constructor(options: EditorOptions) {
    this.#options = options
    this.#lent = { model: options.model, keys: new Map() }
  }

  answer(name: string, params: object, signal: AbortSignal): Promise<unknown> {
    const answer = this.#answer(name, params, AbortSignal.any([signal, this.#closing.signal]))
    this.#answering.add(answer)
    return answer.finally(() => this.#answering.delete(answer))
  }

  /** A request may be several calls, so each is over before the store closes. */
  async close(): Promise<void> {
    this.#closing.abort(new Refusal('unavailable', 'Countersign was closed.'))
    await Promise.allSettled(this.#answering)
    await (await this.#session?.catch(() => null))?.service.close()
  }

  async #answer(name: string, params: object, signal: AbortSignal): Promise<unknown> {
    if (name === 'configure') return this.#configure(params)
    if (!Object.hasOwn(methods, name)) {
      const message = `This Countersign has no method "${name}". A newer one may.`
      throw protocolError(ErrorCodes.MethodNotFound, 'not_found', message)
    }
    const method = methods[name as MethodName] as Method<MethodName>
    const input = parseInput(method.params, params)
    const session = await (this.#session ??= this.#open())
    signal.throwIfAborted()
    return method.answer(input, { session, signal, call: session.caller(signal) })
  }

  async #configure(params: object): Promise<void> {
    const lent = (this.#lent = parseConfiguration(params, this.#options.model))
    const opened = this.#session
    if (!opened) return
    const configured = opened.then((session) => session.lend(lent))
    // Later requests wait for it, so that none goes out with the earlier key or model.
    this.#session = Promise.allSettled([configured]).then(() => opened)
    this.#session.catch(() => {})
    await configured
  }

  async #open(): Promise<Session> {
    const { credentials, notify } = this.#options
    const service = await openService({ ...this.#lent, mayBlock: true }).catch((error: unknown) => {
      // The next request tries again, since the cause may have been put right.
      this.#session = undefined
      throw error
    })
    const session = new Session(service, credentials)
    for (const text of service.recovered) notify('message', { text })
    forwardEvents(session, notify)
    void preloadUseCases()
    return session
  }
}
