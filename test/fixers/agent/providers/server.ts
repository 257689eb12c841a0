import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { ModelSession } from '../../../../src-main/fixers/agent/model-session.ts'
import { httpReply } from '../../../support/model-server.ts'
import { agentAt, type Settings } from '../harness.ts'

export interface Received<Body> {
  body: Body
  url: URL
  headers: IncomingHttpHeaders
}

export type Answer = (response: ServerResponse) => void
export type Routes = Record<string, (received: Received<never>) => Answer>

export const refuse = (message: string, status = 400, more = {}) =>
  httpReply(status, { error: { message, ...more } })

/** Answers by path, and any other with a 404. It can stand in for a forwarding proxy too. */
export async function serve(routes: Routes) {
  const posts: (Received<Record<string, unknown>> & { status: number })[] = []
  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url ?? '/', 'http://127.0.0.1')
    const received = { body: JSON.parse((await text(incoming)) || '{}'), url, headers: incoming.headers }
    const answer = routes[url.pathname]?.(received as Received<never>) ?? httpReply(404, 'Not Found')
    answer(response)
    if (incoming.method === 'POST') posts.push({ ...received, status: response.statusCode })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const refused = () => posts.filter(({ status }) => status !== 200)
  return { server, origin, baseUrl: `${origin}/v1`, posts, refused }
}

export async function modelAt(baseUrl: string, settings?: Settings) {
  const session = new ModelSession(agentAt(baseUrl, settings).options)
  const notices: string[] = []
  session.notice = (notice) => void notices.push(notice)
  return { model: await session.model(), meter: session.meter, notices }
}
