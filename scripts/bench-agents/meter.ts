// Both agents reach the model through this relay, so one count and one budget hold for both.
import { once } from 'node:events'
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname } from 'node:path'
import { text } from 'node:stream/consumers'
import { Agent, fetch } from 'undici'
import { messageOf } from '../../src-main/core/refusal.ts'

export interface Allowance {
  turns: number
  tokens: number
  /** The longest reply that either may ask for. */
  replyTokens?: number
}

export interface Spent {
  turns: number
  inputTokens: number
  outputTokens: number
}

/** A model on a processor may be silent for many minutes. */
const patient = new Agent({ headersTimeout: 0, bodyTimeout: 0 })

/** A stream may repeat its totals, and the Responses API has its own names for them. */
const lastCount = (reply: string, names: string) =>
  Number([...reply.matchAll(new RegExp(`"(?:${names})_tokens":\\s*(\\d+)`, 'g'))].at(-1)?.[1] ?? 0)

const capped = (body: string, most = Infinity) =>
  body.replace(
    /(?<=[{,]\s*"max_(?:completion_|output_)?tokens":\s*)\d+/,
    (asked) => `${Math.min(Number(asked), most)}`,
  )

function refuse(response: ServerResponse, status: number, message: string): void {
  if (!response.headersSent) response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ error: { message } }))
}

/** Only the relay holds the key. Each request and reply is written to `transcript`, a line each. */
export async function startMeter(baseUrl: string, allowance: Allowance, transcript: string) {
  const { origin, pathname } = new URL(baseUrl)
  const key = process.env.COUNTERSIGN_API_KEY
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) }
  const spent: Spent = { turns: 0, inputTokens: 0, outputTokens: 0 }
  mkdirSync(dirname(transcript), { recursive: true })
  writeFileSync(transcript, '')

  async function relay(request: IncomingMessage, response: ServerResponse) {
    const { method, url = '' } = request
    const body = capped(await text(request), allowance.replyTokens)
    const isTurn = /\/(completions|responses)$/.test(url)
    // Neither agent tries again after a 401.
    if (
      isTurn &&
      (spent.turns >= allowance.turns || spent.inputTokens + spent.outputTokens >= allowance.tokens)
    )
      return refuse(response, 401, "The benchmark's budget is spent.")
    const left = new AbortController()
    response.on('close', () => left.abort())
    const options = { method, headers, body: body || null, signal: left.signal, dispatcher: patient }
    // Counted before it is answered, since an agent may send several at once.
    spent.turns += Number(isTurn)
    const answer = await fetch(origin + url, options).catch((error: unknown) => {
      spent.turns -= Number(isTurn)
      throw error
    })
    if (!answer.ok) spent.turns -= Number(isTurn)
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? 'text/plain' })
    let reply = ''
    try {
      for await (const piece of answer.body?.pipeThrough(new TextDecoderStream()) ?? []) {
        reply += piece
        response.write(piece)
      }
    } finally {
      if (isTurn) {
        spent.inputTokens += lastCount(reply, 'prompt|input')
        spent.outputTokens += lastCount(reply, 'completion|output')
        appendFileSync(transcript, `${JSON.stringify({ request: JSON.parse(body) as unknown, reply })}\n`)
      }
    }
    response.end()
  }

  const server = createServer((request, response) => {
    relay(request, response).catch((error: unknown) => refuse(response, 502, messageOf(error)))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}${pathname}`,
    spent,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}
