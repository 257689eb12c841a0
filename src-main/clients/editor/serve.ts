// The protocol's life cycle. All else is loaded by the first request that needs it, so that `initialize` is quick.
import { Writable } from 'node:stream'
import {
  type CancellationToken,
  createMessageConnection,
  ErrorCodes,
  type ResponseMessage,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node'
import { Refusal } from '../../core/refusal.ts'
import { version } from '../../core/version.ts'
import type { ProtocolVersion, Requests } from './contract.ts'
import type { Editor, EditorOptions } from './editor.ts'
import { CANCELLED, protocolError, responseErrorOf } from './errors.ts'

const PROTOCOL_VERSION: ProtocolVersion = 1

/** Whatever else prints, here or in a worker thread, then goes to stderr. */
function takeStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout)
  process.stdout.write = process.stderr.write.bind(process.stderr)
  // An editor that has gone closes stdin too, which ends the host.
  return new Writable({ write: (chunk: Uint8Array, _encoding, done) => void write(chunk, () => done()) })
}

function initialize(params: object | undefined): Requests['initialize']['result'] {
  const asked = params && 'protocolVersion' in params ? params.protocolVersion : undefined
  if (asked === PROTOCOL_VERSION) return { protocolVersion: PROTOCOL_VERSION, version }
  const ours = `Countersign ${version} speaks version ${PROTOCOL_VERSION} of the editor protocol`
  if (typeof asked !== 'number') throw new Refusal('invalid', `Give protocolVersion as a number. ${ours}.`)
  const older = asked > PROTOCOL_VERSION ? 'Countersign' : 'the extension'
  const message = `${ours}, and the extension speaks version ${asked}. Update ${older}.`
  throw protocolError(ErrorCodes.InvalidRequest, 'version_mismatch', message)
}

function signalOf(token: CancellationToken): AbortSignal {
  if (token.isCancellationRequested) return AbortSignal.abort(CANCELLED)
  const control = new AbortController()
  token.onCancellationRequested(() => control.abort(CANCELLED))
  return control.signal
}

/** Serves an editor on stdio until it says `exit`, stdin closes, or `stopped` resolves. */
export async function serveEditor(options: Omit<EditorOptions, 'notify'>, stopped: Promise<void>) {
  const reader = new StreamMessageReader(process.stdin)
  // Its timer would keep the process alive after half a message.
  reader.partialMessageTimeout = 0
  const writer = new StreamMessageWriter(takeStdout())
  const connection = createMessageConnection(reader, writer)
  const over = Promise.withResolvers<void>()
  let initialized = false
  let editor: Promise<Editor> | undefined
  let closed: Promise<void> | undefined

  const close = () => (closed ??= Promise.resolve(editor).then((opened) => opened?.close()))
  const notify: EditorOptions['notify'] = (method, params) => {
    const message = { jsonrpc: '2.0', method, params }
    void writer.write(message)
  }

  async function answer(method: string, params: object | undefined, signal: AbortSignal) {
    if (method === 'initialize') {
      const result = initialize(params)
      initialized = true
      return result
    }
    if (!initialized)
      throw protocolError(ErrorCodes.ServerNotInitialized, 'invalid', 'Send initialize first.')
    if (method === 'shutdown') return close()
    if (closed) throw protocolError(ErrorCodes.InvalidRequest, 'unavailable', 'The host has shut down.')
    editor ??= import('./editor.ts').then(({ Editor }) => new Editor({ ...options, notify }))
    return (await editor).answer(method, params ?? {}, signal)
  }

  connection.onRequest((method, params, token) =>
    answer(method, typeof params === 'object' ? params : undefined, signalOf(token)).then(
      (result) => result ?? null,
      (error: unknown) => Promise.reject(responseErrorOf(error)),
    ),
  )
  connection.onNotification('exit', over.resolve)
  connection.onClose(over.resolve)
  reader.onError((error) => {
    const why = error instanceof SyntaxError ? 'is not JSON' : 'has no valid Content-Length header'
    const unread = protocolError(ErrorCodes.ParseError, 'invalid', `A message ${why}, and was dropped.`)
    const response: ResponseMessage = { jsonrpc: '2.0', id: null, error: unread.toJson() }
    void writer.write(response)
  })
  // Where stdin is a file, it ends and never closes.
  process.stdin.once('end', over.resolve)
  connection.listen()
  await Promise.race([over.promise, stopped])
  process.stdin.destroy()
  await close()
}
