export interface Preset {
  id: string
  label: string
  baseUrl: string
  needsKey: boolean
  /** Suggestions only: model names expire, and the endpoint's own list decides. */
  models: string[]
  /** What happens to the code that is sent there. */
  note: string
}

const hosted = (who: string) =>
  `Your code is sent to ${who}. Free and trial endpoints may log it, so check your plan's terms.`

const local = 'Your code stays on this computer.'

export const presets: Preset[] = [
  {
    id: 'nebius',
    label: 'Nebius Token Factory',
    baseUrl: 'https://api.tokenfactory.nebius.com/v1',
    needsKey: true,
    models: [
      'nvidia/nemotron-3-super-120b-a12b',
      'nvidia/Nemotron-3-Ultra-550b-a55b',
      'nvidia/Nemotron-3_5-Lightning',
      'nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B',
    ],
    note: hosted('Nebius'),
  },
  {
    id: 'nvidia',
    label: 'NVIDIA',
    baseUrl: 'https://integrate.api.nvidia.com/v1',
    needsKey: true,
    models: [
      'nvidia/nemotron-3-super-120b-a12b',
      'nvidia/nemotron-3-ultra-550b-a55b',
      'nvidia/nemotron-3.5-lightning-30b-a3b',
      'nvidia/nemotron-3-nano-30b-a3b',
    ],
    note: hosted('NVIDIA'),
  },
  {
    id: 'openai',
    label: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    needsKey: true,
    models: [],
    note: hosted('OpenAI'),
  },
  {
    id: 'anthropic',
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    needsKey: true,
    models: [],
    note: hosted('Anthropic'),
  },
  {
    id: 'gemini',
    label: 'Google Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    needsKey: true,
    models: [],
    note: hosted('Google'),
  },
  {
    id: 'deepseek',
    label: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    needsKey: true,
    models: [],
    note: hosted('DeepSeek'),
  },
  {
    id: 'mistral',
    label: 'Mistral',
    baseUrl: 'https://api.mistral.ai/v1',
    needsKey: true,
    models: [],
    note: hosted('Mistral'),
  },
  {
    id: 'xai',
    label: 'xAI',
    baseUrl: 'https://api.x.ai/v1',
    needsKey: true,
    models: [],
    note: hosted('xAI'),
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    needsKey: true,
    models: [],
    note: hosted('OpenRouter and the provider that it picks'),
  },
  {
    id: 'ollama-cloud',
    label: 'Ollama Cloud',
    baseUrl: 'https://ollama.com/v1',
    needsKey: true,
    models: [],
    note: hosted('Ollama'),
  },
  {
    id: 'ollama',
    label: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    needsKey: false,
    models: [],
    note: 'Your code stays on this computer, unless you pick one of Ollama’s cloud models.',
  },
  {
    id: 'lmstudio',
    label: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    needsKey: false,
    models: [],
    note: local,
  },
  {
    id: 'llamacpp',
    label: 'llama.cpp',
    baseUrl: 'http://localhost:8080/v1',
    needsKey: false,
    models: [],
    note: local,
  },
  {
    id: 'vllm',
    label: 'vLLM',
    baseUrl: 'http://localhost:8000/v1',
    needsKey: false,
    models: [],
    note: local,
  },
]

/** The base URLs at which model servers on this computer usually listen. */
export const usualLocalUrls = presets.filter((preset) => !preset.needsKey).map((preset) => preset.baseUrl)

/** Names for one place: this computer's addresses, and a provider's regions. */
const placeOf = (baseUrl: string) =>
  URL.parse(baseUrl.trim())
    ?.host.replace(/^(127\.0\.0\.1|\[::1\]):/, 'localhost:')
    .replace(/^api\.(tokenfactory|studio)\.([\w-]+\.)?nebius\.(com|ai)$/, 'api.tokenfactory.nebius.com')
    .replace(/^\w+\.api\.openai\.com$/, 'api.openai.com')

/** The preset that an endpoint goes by. A provider's own host settles it, and a usual local port suggests it. */
export function providerOf({ baseUrl, provider = 'custom' }: { baseUrl: string; provider?: string }): string {
  const preset = presets.find((known) => placeOf(known.baseUrl) === placeOf(baseUrl))
  return preset && (preset.needsKey || provider === 'custom') ? preset.id : provider
}

/** By any provider's name for it. Ollama's models of that name are imitations. */
export const isClaude = (endpoint: { baseUrl: string; provider: string; model: string }): boolean =>
  /(^|[/.])claude\b/i.test(endpoint.model) && providerOf(endpoint) !== 'ollama'
