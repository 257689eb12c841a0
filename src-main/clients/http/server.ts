import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { errorCode, messageOf, Refusal } from '../../core/refusal.ts'
import type { Service } from '../../host/service.ts'
import { createApp } from './app.ts'

/** Longer than clients and proxies keep an idle connection, so that they never write to one that is closing. */
const KEEP_ALIVE_MS = 65_000
const GRACE_MS = 5000

export interface ServerOptions {
  host: string
  port: number
  requestsPerMinute: number
}

export async function startServer(service: Service, { host, port, requestsPerMinute }: ServerOptions) {
  const stopping = new AbortController()
  const app = createApp(service, { requestsPerMinute, stopping: stopping.signal })
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false })
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => void listener(request, response),
  )
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    const why = errorCode(error) === 'EADDRINUSE' ? 'that port is in use' : messageOf(error)
    throw new Refusal(
      'unavailable',
      `Cannot listen on ${host}:${port}: ${why}. Choose another --host or --port; 0 picks a free port.`,
    )
  })
  const bound = (server.address() as AddressInfo).port
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${bound}`,
    port: bound,
    /** Takes no new request, and gives those in hand a few seconds to be answered. */
    async close(): Promise<void> {
      stopping.abort(new Refusal('unavailable', 'The server is stopping. Try again.'))
      const sweep = setInterval(() => server.closeIdleConnections(), 50)
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS)
      await new Promise((closed) => server.close(closed))
      clearInterval(sweep)
      clearTimeout(deadline)
    },
  }
}
