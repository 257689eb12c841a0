import type { OpenAI } from 'openai'
import { Refusal } from '../../../core/refusal.ts'
import { proxiedFetch, proxyFor } from '../../../platform/proxy.ts'
import { providerOf } from '../presets.ts'
import { addressOf } from './address.ts'
import { failureFromBody, failureFromNetwork, type Target } from './failure.ts'

export function headersFor(apiKey: string | null): Record<string, string> {
  const key = apiKey?.trim()
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new Refusal('invalid', 'The API key holds a line break or an unusual character. Paste it again.')
  }
  return { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) }
}

/** Azure and Anthropic each take the key in a header of their own. */
export function headersAt(target: Target): Record<string, string> {
  const { azure, route } = addressOf(target.baseUrl)
  const anthropic = route === 'messages' || providerOf(target) === 'anthropic'
  const key = target.apiKey?.trim()
  return {
    ...headersFor(target.apiKey),
    ...(key && azure && { 'api-key': key }),
    ...(key && anthropic && { 'x-api-key': key }),
    ...(anthropic && { 'anthropic-version': '2023-06-01' }),
  }
}

/** The caller's signal ends a request that stalls. */
const NO_TIME_LIMIT_MS = 2 ** 31 - 1

export type Call = (client: OpenAI, options: { signal: AbortSignal }) => { asResponse(): Promise<Response> }

/** Makes one call. Any status but a success is a ModelFailure. */
export async function send(
  target: Target,
  call: Call,
  signal: AbortSignal,
  { root, query } = addressOf(target.baseUrl),
): Promise<Response> {
  const { OpenAI, APIError } = await import('openai')
  const headers = headersAt(target)
  const proxy = proxyFor(root)?.host
  const client = new OpenAI({
    baseURL: root,
    defaultQuery: query,
    apiKey: 'set below',
    maxRetries: 0,
    logLevel: 'off',
    timeout: NO_TIME_LIMIT_MS,
    // The package builds its headers from OPENAI_* variables, which must not reach another vendor.
    fetch: (url, init) => proxiedFetch(url instanceof Request ? url.url : url, { ...init, headers }),
  })
  try {
    return await call(client, { signal }).asResponse()
  } catch (error) {
    signal.throwIfAborted()
    if (!(error instanceof APIError) || error.status === undefined)
      throw failureFromNetwork({ ...target, proxy }, error)
    throw failureFromBody(target, error.error ?? error.message, error.status, error.headers)
  }
}
