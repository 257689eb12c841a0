import { Refusal } from '../../../core/refusal.ts'
import { failureFromBody, failureFromNetwork, type Target } from './failure.ts'

/** People paste the whole address of the completions route, too. */
export function apiRoot(baseUrl: string): string {
  const url = URL.parse(baseUrl.trim())
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Refusal('invalid', `"${baseUrl}" is not a base URL. Give one such as http://localhost:8080/v1.`)
  }
  return url.href.replace(/(\/chat\/completions)?\/*$/, '')
}

export function headersFor(apiKey: string | null): Record<string, string> {
  const key = apiKey?.trim()
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new Refusal('invalid', 'The API key holds a line break or an unusual character. Paste it again.')
  }
  return { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) }
}

/** A GET, or with a body a POST. Any status but a success is a ModelFailure. */
export async function send(
  target: Target,
  path: string,
  signal: AbortSignal,
  body?: object,
): Promise<Response> {
  const { OpenAI, APIError } = await import('openai')
  const headers = headersFor(target.apiKey)
  const client = new OpenAI({
    baseURL: apiRoot(target.baseUrl),
    apiKey: 'set below',
    maxRetries: 0,
    logLevel: 'off',
    // The package builds its headers from OPENAI_* variables, which must not reach another vendor.
    fetch: (url, init) => fetch(url, { ...init, headers }),
  })
  try {
    return await (body ? client.post(path, { body, signal }) : client.get(path, { signal })).asResponse()
  } catch (error) {
    signal.throwIfAborted()
    if (!(error instanceof APIError) || error.status === undefined) throw failureFromNetwork(target, error)
    throw failureFromBody(target, error.error ?? error.message, error.status, error.headers)
  }
}
