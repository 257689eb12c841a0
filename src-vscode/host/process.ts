import { homedir } from 'node:os'
import spawn from 'cross-spawn'
import {
  type CancellationToken,
  createMessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node'
import type { Notifications, Problem, ProtocolVersion, Requests } from '../contract.ts'

const protocolVersion: ProtocolVersion = 1

/** How long a host gets to record that its work was cancelled. */
const SHUTDOWN_MS = 4000

export type Method = keyof Requests
export type Params<Name extends Method> = Requests[Name]['params']
export type Result<Name extends Method> = Requests[Name]['result']
export type Notice = { [Name in keyof Notifications]: [Name, Notifications[Name]] }[keyof Notifications]

export const problemOf = (error: unknown) =>
  error instanceof ResponseError ? (error.data as Problem | undefined)?.kind : undefined

/** The host is gone, or never came. */
export class HostFailure extends Error {
  readonly kind: 'missing' | 'mismatch' | 'died' | 'stopped'

  constructor(kind: HostFailure['kind'], message: string) {
    super(message)
    this.kind = kind
  }
}

function notStarted(program: string, error: NodeJS.ErrnoException): HostFailure {
  const cause = error.code === 'ENOENT' ? 'was not found' : `could not be run (${error.code})`
  return new HostFailure(
    'missing',
    `The program "${program}" ${cause}. Install Countersign on the computer that holds your folder, or choose where it is.`,
  )
}

function ended(program: string, how: string, lastWords: string, answered: boolean): HostFailure {
  if (answered)
    return new HostFailure(
      'died',
      `Countersign stopped unexpectedly (${how}). What it had proved is kept, and an apply that was cut off is put right when it starts again.`,
    )
  const said = lastWords && ` It said: ${lastWords.replace(/\.?$/, '.')}`
  return new HostFailure(
    'mismatch',
    `"${program} host" ended before it answered (${how}).${said} If that Countersign is older than this extension, update it, or choose another.`,
  )
}

interface Listeners {
  onNotice: (notice: Notice) => void
  onLog: (text: string) => void
}

/** Starts `countersign host`. It runs in the home folder, so that no workspace can supply the program. */
export function startHost(program: string, version: string, { onNotice, onLog }: Listeners) {
  const child = spawn(program, ['host'], { cwd: homedir(), windowsHide: true })
  const [stdin, stdout, stderr] = [child.stdin!, child.stdout!, child.stderr!]
  const connection = createMessageConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin))
  let answered = false
  let lastWords = ''
  let failure: HostFailure | undefined
  let fail: (reason: HostFailure) => void
  /** Settles once no more can be asked of it, with the first reason. */
  const over = new Promise<HostFailure>((resolve) => {
    fail = (reason) => resolve((failure ??= reason))
  })
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve))

  stderr.setEncoding('utf8').on('data', (text: string) => {
    lastWords = text.trim().split('\n').at(-1)?.slice(0, 300) || lastWords
    onLog(text)
  })
  child.on('error', (error) => fail(notStarted(program, error)))
  child.on('exit', (code, signal) => {
    const report = () => fail(ended(program, signal ?? `exit code ${code}`, lastWords, answered))
    // Its last words may still be on their way, and a child of its own may hold the pipe open.
    child.on('close', report)
    setTimeout(report, 500)
  })
  connection.onNotification((name, params) => onNotice([name, params] as Notice))
  connection.listen()
  void over.then(() => connection.dispose())

  async function call<Name extends Method>(name: Name, params: Params<Name>, token?: CancellationToken) {
    try {
      return await connection.sendRequest<Result<Name>>(name, ...(token ? [params, token] : [params]))
    } catch (error) {
      if (failure) throw failure
      // A write to a host that has just died fails before its exit is heard of.
      const lost = !stdin.writable || !stdout.readable
      throw lost && !problemOf(error) ? await over : error
    }
  }

  async function greet() {
    try {
      const host = await call('initialize', { protocolVersion, client: { name: 'VS Code', version } })
      if (host.protocolVersion !== protocolVersion)
        throw new Error(
          `Countersign ${host.version} and this extension, ${version}, can't talk to each other. Update the older one.`,
        )
      answered = true
      return host
    } catch (error) {
      fail(error instanceof HostFailure ? error : new HostFailure('mismatch', (error as Error).message))
      child.kill()
      throw await over
    }
  }

  async function stop() {
    const deadline = setTimeout(() => child.kill('SIGKILL'), SHUTDOWN_MS)
    const asked = answered && !failure ? call('shutdown', {}).catch(() => null) : child.kill()
    failure ??= new HostFailure('stopped', 'Countersign was stopped.')
    await asked
    fail(failure)
    stdin.end()
    await exited
    clearTimeout(deadline)
  }

  return { greeted: greet(), over, call, stop }
}

export type HostProcess = ReturnType<typeof startHost>
