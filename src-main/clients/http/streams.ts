import type { Context } from 'hono'
import { streamSSE } from 'hono/streaming'
import { Refusal } from '../../core/refusal.ts'
import type { Output } from '../../host/use-cases.ts'
import { SIGNER_HEADER } from '../../workstation/audit-files/download.ts'
import { refusalBody } from './errors.ts'

type Batch = Output<'change.events'>

/** Also how soon a quiet stream notices that its token was revoked. */
const KEEP_ALIVE_SECONDS = 15

/** `next` signs in again each time, and waits for the events after the given one. */
export function eventStream(
  http: Context,
  first: Batch,
  next: (more: { after?: number; waitSeconds: number }) => Promise<Batch>,
  signal: AbortSignal,
): Response {
  http.header('X-Accel-Buffering', 'no')
  return streamSSE(http, async (stream) => {
    let batch = first
    let cursor = {}
    try {
      while (!signal.aborted && !stream.aborted) {
        const { events, ...change } = batch
        if (events.length === 0) await stream.write(': waiting\n\n')
        for (const event of events) {
          await stream.writeSSE({ id: String(event.seq), data: JSON.stringify({ ...event, change }) })
          cursor = { after: event.seq }
        }
        batch = await next({ ...cursor, waitSeconds: KEEP_ALIVE_SECONDS })
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      await stream.writeSSE({ event: 'error', data: JSON.stringify(refusalBody(error)) })
    }
  })
}

/** A failure midway breaks the connection, so that half an export is never taken for a whole one. */
export function fileStream(http: Context, { fingerprint, chunks }: Output<'audit.download'>): Response {
  async function* bytes() {
    for await (const chunk of chunks) yield Buffer.from(chunk)
  }
  return http.body(ReadableStream.from(bytes()), 200, {
    'Content-Type': 'application/octet-stream',
    'Transfer-Encoding': 'chunked',
    [SIGNER_HEADER]: fingerprint,
  })
}
