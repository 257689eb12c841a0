import { parseJson } from '../../../core/json.ts'
import { Refusal } from '../../../core/refusal.ts'
import { Assembly, type Chunk } from './assembly.ts'
import { failureFromBody, failureFromNetwork, ModelFailure, type Target } from './failure.ts'
import { send } from './http.ts'
import { isObject } from './json.ts'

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

function chunkFrom(target: Target, value: unknown): Chunk {
  if (!isObject(value)) throw new ModelFailure('address', target)
  if (value.error || value.object === 'error') throw failureFromBody(target, value.error ?? value)
  return value as Chunk
}

/**
 * The package's own reader drops keep-alives, `error:` lines and a body that is not a stream, and all three
 * matter here.
 */
async function read(target: Target, lines: AsyncIterable<string>, assembly: Assembly) {
  const unframed: string[] = []
  let event = ''
  for await (const line of lines) {
    const [, field, value = ''] = /^(data|error|event|id|retry|):(.*)$/s.exec(line) ?? []
    if (field === undefined) unframed.push(line)
    else if (field === 'event') event = value.trim()
    else if (field === 'error' || (field === 'data' && event === 'error')) {
      const body = parseJson(value) ?? value
      throw failureFromBody(target, (isObject(body) && body.error) || body)
    } else if (field === 'data' && value.trim() === '[DONE]') return assembly.close()
    else if (field === 'data' && value.trim() !== '') {
      const parsed = parseJson(value)
      if (parsed === undefined) throw new ModelFailure('outage', target, { said: 'its reply broke off' })
      assembly.add(chunkFrom(target, parsed))
    }
  }
  const body = unframed.join('\n').trim()
  if (body === '' || assembly.started) return
  const whole = chunkFrom(target, parseJson(body))
  if (!whole.choices) throw new ModelFailure('address', target)
  assembly.add(whole)
  assembly.close()
}

/** One request and its whole reply. It fails as stalled when nothing at all arrives for `stallMs`. */
export async function streamCompletion(target: Target, body: object, signal: AbortSignal, stallMs: number) {
  const stall = new AbortController()
  const either = AbortSignal.any([signal, stall.signal])
  const idle = setTimeout(() => stall.abort(new ModelFailure('stalled', target)), stallMs)
  const assembly = new Assembly()
  try {
    const response = await send(target, '/chat/completions', either, body)
    await read(
      target,
      linesOf(response, () => idle.refresh()),
      assembly,
    )
    return assembly
  } catch (error) {
    either.throwIfAborted()
    throw error instanceof Refusal ? error : failureFromNetwork(target, error)
  } finally {
    clearTimeout(idle)
  }
}
