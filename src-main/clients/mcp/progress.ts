import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js'
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js'
import { count } from '../../core/words.ts'
import type { Service } from '../../host/service.ts'
import type { ServiceEvent } from '../../use-case/events.ts'

export type Request = RequestHandlerExtra<ServerRequest, ServerNotification>

/** Often enough to keep alive a client whose timer starts again with each notification. */
const EVERY_MS = 2000

function describe(event: ServiceEvent): string | null {
  if (event.type === 'work') return `Proving ${count(event.status.files, 'changed file')}`
  if (event.type === 'check') return event.activity.text
  if (event.type === 'mutants' && event.running) return `Tried ${count(event.progress.done, 'mutant')}`
  if (event.type !== 'progress') return null
  const { kind, purpose, done } = event.progress
  return `Running the ${kind} check (${purpose})${done > 0 ? `: ${count(done, 'test')} done` : ''}`
}

/** Tells a client that asked for progress what is going on, until it is disposed of. */
export function reportProgress(service: Service, { _meta, sendNotification }: Request): Disposable | null {
  const progressToken = _meta?.progressToken
  if (progressToken === undefined) return null
  let progress = 0
  let message = 'Waiting'
  const send = () =>
    void sendNotification({
      method: 'notifications/progress',
      params: { progressToken, progress: ++progress, message },
    }).catch(() => undefined)
  const timer = setInterval(send, EVERY_MS)
  const unsubscribe = service.subscribe((event) => {
    message = describe(event) ?? message
    if (event.type === 'work' || event.type === 'check') send()
  })
  return {
    [Symbol.dispose]() {
      clearInterval(timer)
      unsubscribe()
    },
  }
}
