import { parseJson } from '../../../core/json.ts'
import { Refusal } from '../../../core/refusal.ts'
import { addressOf } from './address.ts'
import type { Body, Completion, Reader } from './apis/api.ts'
import { chat } from './apis/chat.ts'
import { failureFromBody, failureFromNetwork, ModelFailure, type Target } from './failure.ts'
import { send } from './http.ts'
import { isObject, type JsonObject } from './json.ts'

async function* linesOf(response: Response, onData: () => void): AsyncGenerator<string> {
  let unfinished = ''
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    onData()
    const lines = (unfinished + text).split('\n')
    unfinished = lines.pop() ?? ''
    yield* lines
  }
  yield unfinished
}

function eventFrom(target: Target, value: unknown): JsonObject {
  if (!isObject(value)) throw new ModelFailure('address', target)
  const error = value.error || (isObject(value.response) && value.response.error)
  if (error || value.object === 'error' || value.type === 'error')
    throw failureFromBody(target, error || value)
  return value
}

/**
 * The package's own reader drops keep-alives, `error:` lines and a body that is not a stream, and all three
 * matter here.
 */
async function read(target: Target, lines: AsyncIterable<string>, reader: Reader): Promise<Completion> {
  const unframed: string[] = []
  let event = ''
  let streamed = false
  for await (const line of lines) {
    const [, field, value = ''] = /^(data|error|event|id|retry|):(.*)$/s.exec(line) ?? []
    if (field === undefined) unframed.push(line)
    else if (field === 'event') event = value.trim()
    else if (field === 'error' || (field === 'data' && event === 'error')) {
      const body = parseJson(value) ?? value
      throw failureFromBody(target, (isObject(body) && body.error) || body)
    } else if (field === 'data' && value.trim() === '[DONE]') return reader.result(true)
    else if (field === 'data' && value.trim() !== '') {
      const parsed = parseJson(value)
      if (parsed === undefined) throw new ModelFailure('outage', target, { said: 'its reply broke off' })
      reader.add(eventFrom(target, parsed))
      streamed = true
    }
  }
  const body = unframed.join('\n').trim()
  if (body === '' || streamed) return reader.result(false)
  if (!reader.addWhole(eventFrom(target, parseJson(body)))) throw new ModelFailure('address', target)
  return reader.result(true)
}

/** One request and its whole reply. It fails as stalled when nothing at all arrives for `stallMs`. */
export async function streamCompletion(
  target: Target,
  body: Body,
  signal: AbortSignal,
  stallMs: number,
  api = chat,
): Promise<Completion> {
  const stall = new AbortController()
  const either = AbortSignal.any([signal, stall.signal])
  const idle = setTimeout(() => stall.abort(new ModelFailure('stalled', target)), stallMs)
  try {
    const response = await send(target, api.call(body), either, api.address?.(addressOf(target.baseUrl)))
    const lines = linesOf(response, () => idle.refresh())
    return await read(target, lines, api.reader())
  } catch (error) {
    either.throwIfAborted()
    throw error instanceof Refusal ? error : failureFromNetwork(target, error)
  } finally {
    clearTimeout(idle)
  }
}
