// What an endpoint tells about a model, for free. Every question here is optional and fails quietly.
import { proxiedFetch } from '../../../platform/proxy.ts'
import type { Endpoint } from '../api.ts'
import { isClaude, presets, providerOf } from '../presets.ts'
import { addressOf } from './address.ts'
import { type Price, withClaudeCache } from './cost.ts'
import { headersAt } from './http.ts'
import { askOllama, type Probe } from './ollama.ts'

export interface Facts {
  /** null when nobody says. */
  contextTokens: number | null
  price: Price | null
  /** Too few parameters to drive tools well. */
  small: boolean
  /** Ollama and LM Studio do not tell a model's window until a request has loaded it. */
  notLoaded: boolean
  /** LM Studio may answer a prompt that is too long with nothing at all. */
  overflowsSilently: boolean
  /** A server for the user's own hardware, which is silent for as long as it reads a prompt. */
  mayBeSlow: boolean
  /** Its chat template leaves the calls that were made out of later prompts. */
  forgetsCalls: boolean
}

interface Listed {
  id?: string
  context_length?: number
  context_window?: number
  max_context_length?: number
  max_input_tokens?: number
  max_model_len?: number
  meta?: { n_ctx?: number; n_params?: number }
  pricing?: { prompt?: string; completion?: string; input_cache_read?: string; input_cache_write?: string }
}

interface Pages {
  models: { data?: Listed[] }
  llamaCpp: {
    default_generation_settings?: { n_ctx?: number }
    chat_template_caps?: { supports_tool_calls?: boolean }
  }
  lmStudio: { models?: { key?: string; loaded_instances?: { config?: { context_length?: number } }[] }[] }
}

const PROBE_MS = 5000
const SMALL_BELOW_PARAMETERS = 2e9

const isHosted = (endpoint: Endpoint) =>
  addressOf(endpoint.baseUrl).azure ||
  presets.some(({ id, needsKey }) => needsKey && id === providerOf(endpoint))

/** Too large a guess costs one refused request, after which the real window is known. */
export const assumedContext = (endpoint: Endpoint): number => (isHosted(endpoint) ? 128_000 : 32_768)

const listOf = <T>(value: T[] | undefined): T[] => (Array.isArray(value) ? value.filter(Boolean) : [])

const windowOf = (listed: Listed) =>
  listed.meta?.n_ctx ??
  listed.max_model_len ??
  listed.context_length ??
  listed.context_window ??
  listed.max_context_length ??
  listed.max_input_tokens

function priceOf({ pricing }: Listed): Price | null {
  const [input, output, cacheRead, cacheWrite] = [
    pricing?.prompt,
    pricing?.completion,
    pricing?.input_cache_read,
    pricing?.input_cache_write,
  ].map((perToken) => (Number(perToken ?? NaN) >= 0 ? Number(perToken) * 1e6 : undefined))
  return input === undefined || output === undefined ? null : { input, output, cacheRead, cacheWrite }
}

async function listing(probe: Probe, provider: string, model: string): Promise<Listed> {
  async function find(path: string) {
    const all = listOf((await probe<Pages['models']>(path))?.data)
    const named = (name: string) => all.find(({ id }) => id === name)
    // OpenRouter lists no variants such as `:nitro`, and llama-server answers to any name with its one model.
    const plain = provider === 'openrouter' ? named(model.replace(/:\w+$/, '')) : undefined
    return named(model) ?? plain ?? (all.length === 1 && all[0]?.meta ? all[0] : null)
  }
  if (provider === 'nebius') return (await find('/models?verbose=true')) ?? {}
  const listed = await find('/models')
  // Nebius may also stand behind an address of the user's own.
  const terse = provider === 'custom' && listed && !windowOf(listed)
  return (terse ? await find('/models?verbose=true') : null) ?? listed ?? {}
}

export async function askForFacts(endpoint: Endpoint, signal: AbortSignal): Promise<Facts> {
  const { model } = endpoint
  const provider = providerOf(endpoint)
  const { root } = addressOf(endpoint.baseUrl)
  const headers = headersAt(endpoint)
  const under =
    (base: string): Probe =>
    <T>(path: string, body?: object) =>
      proxiedFetch(base + path, {
        headers,
        signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]),
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      })
        .then((response) => (response.ok ? (response.json() as Promise<T>) : null))
        .catch(() => null)
  const hasOwnRoutes = !isHosted(endpoint) || provider === 'ollama-cloud'
  const own: Probe = hasOwnRoutes ? under(root.replace(/\/v1$/, '')) : async () => null

  const [listed, ollama, llamaCpp, lmStudio] = await Promise.all([
    listing(under(root), provider, model),
    askOllama(own, provider, model),
    own<Pages['llamaCpp']>('/props'),
    own<Pages['lmStudio']>('/api/v1/models'),
  ])
  const inLmStudio = listOf(lmStudio?.models).find(({ key }) => key === model)
  const loaded = listOf(inLmStudio?.loaded_instances)[0]
  const windows = [
    endpoint.contextTokens,
    llamaCpp?.default_generation_settings?.n_ctx,
    loaded?.config?.context_length,
    ollama?.window,
    windowOf(listed),
  ]
  const price = endpoint.price ?? priceOf(listed)
  return {
    contextTokens: windows.find((window) => typeof window === 'number' && window > 0) ?? null,
    price: price && isClaude(endpoint) ? withClaudeCache(price) : price,
    notLoaded: ollama?.notLoaded ?? Boolean(inLmStudio && !loaded),
    overflowsSilently: provider === 'lmstudio' || inLmStudio !== undefined,
    mayBeSlow: !isHosted(endpoint) && Boolean(llamaCpp?.default_generation_settings ?? ollama ?? inLmStudio),
    forgetsCalls: llamaCpp?.chat_template_caps?.supports_tool_calls === false,
    small: (listed.meta?.n_params ?? ollama?.parameters ?? NaN) < SMALL_BELOW_PARAMETERS,
  }
}
