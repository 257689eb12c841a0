import { parseJson } from '../../core/json.ts'
import { count } from '../../core/words.ts'
import type { Endpoint } from './api.ts'
import { defaultBudget, Meter } from './budget.ts'
import { addressOf } from './model-client/address.ts'
import { hostOf, ModelFailure, type Target } from './model-client/failure.ts'
import { send } from './model-client/http.ts'
import { isObject } from './model-client/json.ts'
import { Model } from './model-client/model.ts'
import { presets } from './presets.ts'

const LIST_MS = 15_000
const LOCAL_LIST_MS = 2000
const TEST_MS = 90_000
const CRAMPED_BELOW_TOKENS = 16_000

async function withinTime<T>(
  target: Target,
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const signal = AbortSignal.timeout(ms)
  try {
    return await work(signal)
  } catch (error) {
    if (!signal.aborted) throw error
    throw new ModelFailure('unreachable', target, { said: `no answer in ${ms / 1000} s` })
  }
}

export function listModels(target: Target, timeLimitMs = LIST_MS): Promise<string[]> {
  return withinTime(target, timeLimitMs, async (signal) => {
    // Azure lists the models that could be deployed, and none of them answers at this address.
    const { deployment } = addressOf(target.baseUrl)
    if (deployment) return [deployment]
    const response = await send(target, (client, options) => client.get('/models', options), signal)
    const body = parseJson(await response.text())
    const listed = isObject(body) ? body.data : body
    // Ollama with no model pulled gives null for its list.
    if (listed === null) return []
    if (!Array.isArray(listed)) throw new ModelFailure('address', target)
    const ids = listed.flatMap((entry) => (isObject(entry) && typeof entry.id === 'string' ? [entry.id] : []))
    return [...new Set(ids)].sort()
  })
}

const dollars = (amount: number) => `$${Number(amount.toFixed(4))}`

export interface Connection {
  message: string
  durationMs: number
  contextTokens: number | null
}

/** Asks the model itself, since some endpoints list models to a key that may not call them. */
export function testConnection(endpoint: Endpoint): Promise<Connection> {
  return withinTime(endpoint, TEST_MS, async (signal) => {
    const model = await Model.open(endpoint, {
      signal,
      meter: new Meter(defaultBudget),
      mask: async (messages) => [...messages],
      onEvent: async () => {},
      notice: () => {},
    })
    const started = performance.now()
    await model.complete({
      messages: [{ role: 'user', content: 'Reply with OK.' }],
      maxTokens: 64,
      quick: true,
    })
    const durationMs = Math.round(performance.now() - started)
    const { contextTokens, price } = model.facts
    const sentences = [`${endpoint.model} at ${hostOf(endpoint.baseUrl)} answered in ${durationMs} ms.`]
    if (contextTokens) sentences.push(`Its context holds ${count(contextTokens, 'token')}.`)
    if (contextTokens && contextTokens < CRAMPED_BELOW_TOKENS) {
      sentences.push('That is little for an agent: give the server a larger one if you can.')
    }
    if (price)
      sentences.push(`A million tokens cost ${dollars(price.input)} in and ${dollars(price.output)} out.`)
    return { message: sentences.join(' '), durationMs, contextTokens }
  })
}

export interface LocalServer {
  provider: string
  label: string
  baseUrl: string
  models: string[]
}

/** Those of the candidates that list models. No key is sent. */
export async function findLocalServers(baseUrls: readonly string[]): Promise<LocalServer[]> {
  const found = await Promise.all(
    baseUrls.map(async (baseUrl) => {
      const models = await listModels({ baseUrl, apiKey: null }, LOCAL_LIST_MS).catch(() => null)
      const preset = presets.find((known) => known.baseUrl === baseUrl)
      return models
        ? [{ provider: preset?.id ?? 'custom', label: preset?.label ?? hostOf(baseUrl), baseUrl, models }]
        : []
    }),
  )
  return found.flat()
}
