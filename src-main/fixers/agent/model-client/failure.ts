import { errorCode, messageOf, Refusal } from '../../../core/refusal.ts'
import { isObject } from './json.ts'

export type FailureKind =
  | 'key'
  | 'quota'
  | 'model'
  | 'unreachable'
  | 'address'
  | 'rate'
  | 'outage'
  | 'stalled'
  | 'overflow'
  | 'no_tools'
  | 'filtered'
  | 'rejected'

interface Particulars {
  /** The server's own words. */
  said?: string
  /** The request field that it named. */
  param?: string
  retryAfterMs?: number
  /** The context window that an overflow gave away. */
  window?: number
}

export interface Target {
  baseUrl: string
  apiKey: string | null
  /** Why a key that is set was not sent, and how to allow it. */
  keyWithheld?: string | undefined
  model?: string
  provider?: string
  /** The host of the proxy that stands before it. */
  proxy?: string | undefined
}

export const hostOf = (baseUrl: string): string => URL.parse(baseUrl)?.host ?? baseUrl

const overAllowance = /request too large.*tokens per (min|day)/i

function advice(kind: FailureKind, target: Target, said = ''): string {
  const { baseUrl, apiKey, keyWithheld, proxy, model = 'The model' } = target
  const host = hostOf(baseUrl)
  const setKey = 'in Settings, or in COUNTERSIGN_API_KEY'
  return {
    key: apiKey
      ? `${host} refused the API key. Check the key ${setKey}.`
      : `${host} needs an API key. ${keyWithheld ?? `Set one ${setKey}.`}`,
    quota: `The account at ${host} is out of credit or over its spending limit. Add credit, or choose another endpoint in Settings.`,
    model: `${host} does not serve the model "${model}" to this account. Choose one from its list in Settings.`,
    unreachable: proxy
      ? `Could not reach ${host} through the proxy at ${proxy}. Check the proxy, or name the host in NO_PROXY.`
      : `Could not reach ${host}. Check that the server is running, and the base URL in Settings.`,
    address: `${baseUrl} did not answer like an OpenAI-compatible API. Check the base URL in Settings: it usually ends in /v1.`,
    rate: `${host} is limiting the rate of requests. Wait a minute and try again.`,
    outage: `${host} failed to answer. Try again later, or choose another model in Settings.`,
    stalled: `${host} stopped sending its answer. Check that the server is healthy, and try again.`,
    overflow: overAllowance.test(said)
      ? `The request is larger than the tokens that this account may send to ${host} at a time. Raise that limit, or choose another model in Settings.`
      : `The request does not fit the context window of ${model}. Give the server a larger context, or choose another model in Settings.`,
    no_tools: `${model} at ${host} does not take tool calls. Choose another model in Settings.`,
    filtered: `The content filter at ${host} stopped the reply. Try again, or choose another model in Settings.`,
    rejected: `${host} rejected the request. Check the model's name in Settings, or choose another model.`,
  }[kind]
}

export class ModelFailure extends Refusal {
  readonly kind: FailureKind
  readonly particulars: Particulars

  constructor(kind: FailureKind, target: Target, particulars: Particulars = {}) {
    // Some servers echo a wrong key back.
    const said = target.apiKey ? particulars.said?.replaceAll(target.apiKey, '[key]') : particulars.said
    const quote = said ? ` (${said.replace(/\s+/g, ' ').trim().slice(0, 240)})` : ''
    super(kind === 'rate' ? 'rate_limited' : 'unavailable', advice(kind, target, said) + quote)
    this.kind = kind
    this.particulars = particulars
  }
}

export const isOverflow = (error: unknown): boolean =>
  error instanceof ModelFailure && error.kind === 'overflow'

/** Leaves out a validation error's `input`, which echoes the request and so could match anything. */
function wordsIn(error: unknown): string {
  if (typeof error === 'string') return error
  if (Array.isArray(error)) return error.map(wordsIn).join(' ')
  if (!isObject(error)) return ''
  const raw = isObject(error.metadata) ? error.metadata.raw : undefined
  const parts = [error.error, error.message, error.detail ?? error.title, error.loc, error.msg, raw]
  return parts.map(wordsIn).filter(Boolean).join(' ')
}

const noMoney =
  /insufficient_quota|credit.balance|(spend|usage)_limit_exceeded|insufficient (credits|balance)/i
const tooLong = [
  /context.length.exceeded|exceed_context_size|context size has been exceeded/i,
  /maximum (context|prompt) length|(greater|longer) than the (model's )?context length/i,
  /exceed(s|ed)? (the )?(model's )?(available |maximum )?(context (size|window|limit)|configured limit)|exceeded model token limit/i,
  /(prompt|input) is too long|input token count.*exceeds|reduce the length of the messages/i,
  // No wait helps: the one request is larger than a whole minute's allowance.
  overAllowance,
]
const statedWindow =
  /(?:(?:context|prompt) length (?:is|of only)|configured limit of|n_ctx:|tokens allowed|model with|(?:\d|tokens) >|\(I?TP[MD]\): Limit|token limit:) \(?(\d[\d,]*)/i
const noTools = /does not support tools|support tool use|tools param requires|enable-auto-tool-choice/i
const unknownModel =
  /model_not_found|end of life|not found for account|model.*(not found|not exist)|(unknown|invalid|not a valid) model/i

function kindOf(status: number | undefined, words: string): FailureKind {
  if (status === 402 || noMoney.test(words)) return 'quota'
  if (status === 413 || tooLong.some((wording) => wording.test(words))) return 'overflow'
  if (noTools.test(words)) return 'no_tools'
  if (status === 429 || /rate_limit|slow_down/i.test(words)) return 'rate'
  if (
    status === 401 ||
    /invalid_api_key|authorization failed|(incorrect|valid) api key|api key not valid/i.test(words)
  )
    return 'key'
  if (status === 410 || unknownModel.test(words)) return 'model'
  if (status === 403) return /moderation|flagged|guardrail/i.test(words) ? 'rejected' : 'key'
  if (status === 404 && /model/i.test(words)) return 'model'
  if (status === 404 || status === 405 || /unexpected endpoint/i.test(words)) return 'address'
  if (status === undefined || status === 408 || status === 409 || status >= 500) return 'outage'
  return /degraded/i.test(words) ? 'outage' : 'rejected'
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const milliseconds = Number.parseFloat(headers?.get('retry-after-ms') ?? '')
  const after = headers?.get('retry-after') ?? ''
  return [milliseconds, Number.parseFloat(after) * 1000, Date.parse(after) - Date.now()].find((ms) => ms >= 0)
}

/** `status` is missing for an error inside a 200 response. */
export function failureFromBody(target: Target, body: unknown, status?: number, headers?: Headers) {
  const { code, type, param, n_ctx: context } = isObject(body) ? body : {}
  const said = wordsIn(body)
  const kind = kindOf(status ?? (typeof code === 'number' ? code : undefined), wordsIn([code, type, said]))
  const stated = statedWindow.exec(said)?.[1]?.replaceAll(',', '')
  return new ModelFailure(kind, target, {
    said: said || (status === undefined ? undefined : `HTTP ${status}`),
    param: typeof param === 'string' ? param : undefined,
    retryAfterMs: retryAfterMs(headers),
    window: Number(context ?? stated) || undefined,
  })
}

/** A connection that broke is worth another try. One that could not be made is not. */
export function failureFromNetwork(target: Target, error: unknown): ModelFailure {
  let root = error
  while (root instanceof Error && root.cause && !errorCode(root)) root = root.cause
  // A proxy's refusal has a general code, and its status in the message.
  const code = errorCode(root) === 'UND_ERR_ABORTED' ? undefined : errorCode(root)
  const broke = code === 'ECONNRESET' || code === 'EPIPE' || code === 'UND_ERR_SOCKET'
  return new ModelFailure(broke ? 'outage' : 'unreachable', target, { said: code ?? messageOf(root) })
}
