// A scripted OpenAI-compatible server on loopback. Playwright uses it too, so it does not import vitest.
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface ChatRequest {
  model: string
  messages: { role: string; content: string | null; [field: string]: unknown }[]
  tools?: { function: { name: string } }[]
  [field: string]: unknown
}

interface Call {
  name: string
  args: object
}

/** Text, tool calls, or a function that writes the HTTP response itself. */
export type Reply =
  | string
  | { text?: string; calls?: Call[]; finishReason?: string; promptTokens?: number }
  | ((response: ServerResponse) => void)

/** A list is played in order, and then the model says "Done.". A function may wait, to hold a run open. */
export type Script = Reply[] | ((request: ChatRequest, index: number) => Reply | Promise<Reply>)

interface Options {
  /** Any other bearer token gets a 401. */
  apiKey?: string
  /** The entries of `GET /models`. */
  models?: object[]
  /** Bodies for other GETs, by path. Any other path is a 404. */
  pages?: Record<string, object>
}

export const call = (name: string, args: object = {}) => ({ calls: [{ name, args }] })

export const httpReply =
  (status: number, body: unknown, headers: Record<string, string> = {}) =>
  (response: ServerResponse) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers })
    response.end(typeof body === 'string' ? body : JSON.stringify(body))
  }

/** Server-sent events. An object becomes a `data:` line; a string is sent as it is. */
export const streamReply =
  (events: (object | string)[], { stall = false } = {}) =>
  (response: ServerResponse) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.flushHeaders()
    for (const event of events) {
      response.write(`${typeof event === 'string' ? event : `data: ${JSON.stringify(event)}`}\n\n`)
    }
    if (!stall) response.end()
  }

export const chunk = (delta: object, finishReason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason: finishReason }],
})

/** Everything that a request tells the model. */
export const promptOf = (request: ChatRequest) => request.messages.map(({ content }) => content).join('\n')

export const toolsOf = (request: ChatRequest) => (request.tools ?? []).map((tool) => tool.function.name)

const tokensIn = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4)

function answer(reply: Reply, request: ChatRequest, index: number) {
  if (typeof reply === 'function') return reply
  const { text, calls = [], finishReason, promptTokens } = typeof reply === 'string' ? { text: reply } : reply
  const callDeltas = calls.flatMap(({ name, args }, position) => {
    const whole = JSON.stringify(args)
    const pieces = [whole.slice(0, whole.length >> 1), whole.slice(whole.length >> 1)]
    return [
      {
        index: position,
        id: `call_${index}_${position}`,
        type: 'function',
        function: { name, arguments: '' },
      },
      ...pieces.map((piece) => ({ index: position, function: { arguments: piece } })),
    ]
  })
  const usage = {
    prompt_tokens: promptTokens ?? tokensIn([request.messages, request.tools]),
    completion_tokens: tokensIn([text, calls]),
  }
  return streamReply([
    chunk({ role: 'assistant', content: text ?? null }),
    ...callDeltas.map((delta) => chunk({ tool_calls: [delta] })),
    chunk({}, finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
    { choices: [], usage },
    'data: [DONE]',
  ])
}

export async function startModelServer(script: Script, options: Options = {}) {
  const { apiKey, models = [{ id: 'scripted' }], pages = {} } = options
  const requests: ChatRequest[] = []
  const headers: IncomingHttpHeaders[] = []
  const server = createServer(async (incoming, response) => {
    const { pathname } = new URL(incoming.url ?? '/', 'http://127.0.0.1')
    headers.push(incoming.headers)
    if (apiKey && incoming.headers.authorization !== `Bearer ${apiKey}`) {
      return httpReply(401, { error: { code: 'invalid_api_key', message: 'Incorrect API key' } })(response)
    }
    if (pathname === '/v1/models') return httpReply(200, { object: 'list', data: models })(response)
    if (pathname !== '/v1/chat/completions') {
      return httpReply(pathname in pages ? 200 : 404, pages[pathname] ?? 'Not Found')(response)
    }
    const request = (await json(incoming)) as ChatRequest
    const index = requests.push(request) - 1
    const reply = Array.isArray(script) ? (script[index] ?? 'Done.') : await script(request, index)
    answer(reply, request, index)(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    model: 'scripted',
    /** The chat requests so far. */
    requests,
    /** Of every request, GETs included. */
    headers,
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}
