// What Ollama's own routes tell about a model.

interface Entry {
  name?: string
  context_length?: number
  remote_host?: string
  details?: { parameter_size?: string }
}

interface Shown {
  remote_host?: string
  parameters?: string
  model_info?: Record<string, unknown>
}

/** null when the page is not there. */
export type Probe = <T>(path: string, body?: object) => Promise<T | null>

/** Ollama cuts a prompt without a word, so a model that is not loaded yet gets its smallest default. */
const DEFAULT_CONTEXT = 4096
const CLOUD_CONTEXT = 128_000

/** Ollama writes them as "362M" or "1.7B". */
function parametersIn(size = ''): number {
  const [, amount, unit] = /^([\d.]+)([MB])$/.exec(size) ?? []
  return Number(amount) * (unit === 'B' ? 1e9 : 1e6)
}

/** null when the endpoint is not Ollama. */
export async function askOllama(probe: Probe, provider: string, model: string) {
  const list = async (path: string) => {
    const models = (await probe<{ models?: (Entry | null)[] }>(path))?.models
    return Array.isArray(models) ? models : null
  }
  const find = (entries: (Entry | null)[] | null) =>
    entries?.find((entry) => entry?.name === model || entry?.name === `${model}:latest`)
  const namedCloud = provider === 'ollama-cloud' || /:(.+-)?cloud$/.test(model)
  const loaded = await list('/api/ps')
  if (!loaded && !namedCloud && provider !== 'ollama') return null
  const running = find(loaded)
  const [entry, shown] = running
    ? [running, null]
    : await Promise.all([list('/api/tags').then(find), probe<Shown>('/api/show', { model })])
  const parameters = parametersIn(entry?.details?.parameter_size)
  // A cloud model is never loaded here, and always has its full window.
  if (namedCloud || entry?.remote_host || shown?.remote_host) {
    const [, full] =
      Object.entries(shown?.model_info ?? {}).find(([key]) => key.endsWith('.context_length')) ?? []
    return { window: Number(full) || CLOUD_CONTEXT, parameters, notLoaded: false }
  }
  const configured = Number(/^num_ctx\s+(\d+)/m.exec(shown?.parameters ?? '')?.[1])
  const window = running?.context_length || configured || DEFAULT_CONTEXT
  return { window, parameters, notLoaded: loaded !== null && !running }
}
