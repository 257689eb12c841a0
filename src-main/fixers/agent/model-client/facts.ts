// What an endpoint tells about a model, for free. Every question here is optional and fails quietly.
import type { ModelSettings } from '../../../core/model.ts'
import type { Endpoint } from '../api.ts'
import { presets } from '../presets.ts'
import { apiRoot, headersFor } from './http.ts'

export interface Facts {
  /** null when nobody says. */
  contextTokens: number | null
  price: ModelSettings['price']
  /** Too few parameters to drive tools well. */
  small: boolean
  /** Ollama does not tell a model's window until a request has loaded it. */
  notLoaded: boolean
}

interface Listed {
  id?: string
  context_length?: number
  max_model_len?: number
  meta?: { n_ctx?: number; n_params?: number }
  pricing?: { prompt?: string; completion?: string }
}

interface Pages {
  models: { data?: Listed[] }
  llamaCpp: { default_generation_settings?: { n_ctx?: number } }
  ollama: { models?: { name?: string; context_length?: number; details?: { parameter_size?: string } }[] }
  lmStudio: { models?: { key?: string; loaded_instances?: { config?: { context_length?: number } }[] }[] }
}

const PROBE_MS = 5000
const SMALL_BELOW_PARAMETERS = 2e9
const OLLAMA_DEFAULT_CONTEXT = 4096

const isHosted = (provider: string) => presets.some((preset) => preset.id === provider && preset.needsKey)

/** Too large a guess costs one refused request, after which the real window is known. */
export const assumedContext = (provider: string): number => (isHosted(provider) ? 128_000 : 32_768)

const listOf = <T>(value: T[] | undefined): T[] => (Array.isArray(value) ? value.filter(Boolean) : [])

/** Ollama writes them as "362M" or "1.7B". */
function parametersIn(size = ''): number {
  const [, amount, unit] = /^([\d.]+)([MB])$/.exec(size) ?? []
  return Number(amount) * (unit === 'B' ? 1e9 : 1e6)
}

function priceOf({ pricing }: Listed): Facts['price'] {
  const [input, output] = [Number(pricing?.prompt) * 1e6, Number(pricing?.completion) * 1e6]
  return input >= 0 && output >= 0 ? { input, output } : null
}

export async function askForFacts(endpoint: Endpoint, signal: AbortSignal): Promise<Facts> {
  const { provider, model } = endpoint
  const root = apiRoot(endpoint.baseUrl)
  const headers = headersFor(endpoint.apiKey)
  const get = <T>(url: string): Promise<T | null> =>
    fetch(url, { headers, signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]) })
      .then((response) => (response.ok ? (response.json() as Promise<T>) : null))
      .catch(() => null)
  const local = <T>(path: string) => (isHosted(provider) ? null : get<T>(root.replace(/\/v1$/, '') + path))

  const [models, llamaCpp, ollama, lmStudio] = await Promise.all([
    get<Pages['models']>(`${root}/models${provider === 'nebius' ? '?verbose=true' : ''}`),
    local<Pages['llamaCpp']>('/props'),
    local<Pages['ollama']>('/api/ps'),
    local<Pages['lmStudio']>('/api/v1/models'),
  ])
  // llama-server answers to any name with the one model that it has loaded.
  const all = listOf(models?.data)
  const listed = all.find(({ id }) => id === model) ?? (all.length === 1 && all[0]?.meta ? all[0] : {})
  const inOllama = (page: Pages['ollama'] | null) =>
    listOf(page?.models).find(({ name }) => name === model || name === `${model}:latest`)
  const running = inOllama(ollama)
  const installed = running ?? (ollama?.models && inOllama(await local<Pages['ollama']>('/api/tags')))
  const loaded = listOf(listOf(lmStudio?.models).find(({ key }) => key === model)?.loaded_instances)[0]
  const windows = [
    endpoint.contextTokens,
    llamaCpp?.default_generation_settings?.n_ctx,
    running?.context_length,
    loaded?.config?.context_length,
    listed.meta?.n_ctx ?? listed.max_model_len ?? listed.context_length,
    // Ollama cuts a prompt without a word, so a model that is not loaded yet gets its smallest default.
    ollama?.models || provider === 'ollama' ? OLLAMA_DEFAULT_CONTEXT : null,
  ]
  return {
    contextTokens: windows.find((window) => typeof window === 'number' && window > 0) ?? null,
    price: endpoint.price ?? priceOf(listed),
    notLoaded: Array.isArray(ollama?.models) && !running,
    small:
      (listed.meta?.n_params ?? parametersIn(installed?.details?.parameter_size)) < SMALL_BELOW_PARAMETERS,
  }
}
