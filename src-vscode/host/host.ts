import {
  type CancellationToken,
  commands,
  EventEmitter,
  type ExtensionContext,
  ProgressLocation,
  window,
  workspace,
} from 'vscode'
import { tell } from '../messages.ts'
import { messageOf } from '../text.ts'
import {
  HostFailure,
  type HostProcess,
  type Method,
  type Notice,
  type Params,
  problemOf,
  startHost,
} from './process.ts'
import { configuration, program } from './settings.ts'

const SLOW_START_MS = 30_000

const choose = { 'Choose the Program…': () => commands.executeCommand('countersign.chooseProgram') }
const showLog = { 'Show Log': () => commands.executeCommand('countersign.showLog') }
const startAgain = { 'Start Again': () => commands.executeCommand('countersign.restart') }

/** The window's one host, which starts at the first call. After a failure it waits for the user to try again. */
export class Host {
  readonly log = window.createOutputChannel('Countersign')
  readonly notices = new EventEmitter<Notice>()
  /** It has started, ended, or been told of other settings. */
  readonly changed = new EventEmitter<'started' | 'ended' | 'configured'>()
  failure: HostFailure | null = null
  readonly #context: ExtensionContext
  #current: { process: HostProcess; ready: Promise<unknown> } | null = null

  constructor(context: ExtensionContext) {
    this.#context = context
    context.subscriptions.push(
      this.log,
      context.secrets.onDidChange(() => void this.configure()),
      workspace.onDidChangeConfiguration((event) => {
        const touches = (name: string) => event.affectsConfiguration(`countersign.${name}`)
        if (touches('path') && this.wanted) void this.restart()
        else if (touches('endpoint') || touches('model')) void this.configure()
      }),
    )
  }

  /** Something has needed it in this window. */
  get wanted(): boolean {
    return this.#current !== null || this.failure !== null
  }

  async call<Name extends Method>(name: Name, params: Params<Name>, token?: CancellationToken) {
    if (this.failure) throw this.failure
    const { process, ready } = (this.#current ??= this.#start())
    await ready
    return process.call(name, params, token)
  }

  start(): void {
    this.failure = null
    this.#current ??= this.#start()
  }

  async configure(): Promise<void> {
    const current = this.#current
    if (!current) return
    await current.ready.then(
      () => this.#configure(current.process),
      () => {},
    )
    this.changed.fire('configured')
  }

  async restart(): Promise<void> {
    await this.stop()
    this.start()
  }

  async stop(): Promise<void> {
    const stopping = this.#current?.process
    this.#current = null
    await stopping?.stop()
  }

  async #configure(process: HostProcess) {
    try {
      const wanted = await configuration(this.#context.secrets)
      await process.call('configure', wanted).catch(async (error: unknown) => {
        // A mistyped endpoint must not cost the keys and the team's token.
        if (problemOf(error) === 'invalid') await process.call('configure', { ...wanted, model: null })
        throw error
      })
    } catch (error) {
      if (error instanceof HostFailure) return
      tell('error', `Countersign could not use its settings. ${messageOf(error)}`, {
        'Open Settings': () => commands.executeCommand('workbench.action.openSettings', 'countersign'),
      })
    }
  }

  #start() {
    const name = program()
    const { version } = this.#context.extension.packageJSON as { version: string }
    const process = startHost(name, version, {
      onNotice: (notice) => this.notices.fire(notice),
      onLog: (text) => this.log.append(text),
    })
    const slow = setTimeout(
      () => tell('warning', `"${name} host" has not answered yet.`, { ...showLog, ...choose }),
      SLOW_START_MS,
    )
    const ready = process.greeted
      .finally(() => clearTimeout(slow))
      .then(async (host) => {
        this.log.appendLine(`Started Countersign ${host.version}: ${name}`)
        await this.#configure(process)
        this.changed.fire('started')
      })
    void window.withProgress({ location: ProgressLocation.Window, title: 'Starting Countersign' }, () =>
      ready.catch(() => {}),
    )
    void process.over.then((failure) => this.#ended(process, failure))
    return { process, ready }
  }

  #ended(process: HostProcess, failure: HostFailure) {
    if (this.#current?.process !== process) return
    this.#current = null
    this.failure = failure
    this.log.appendLine(failure.message)
    this.changed.fire('ended')
    const waysOn = failure.kind === 'died' ? { ...startAgain, ...showLog } : { ...choose, ...startAgain }
    tell('error', failure.message, waysOn)
  }
}
