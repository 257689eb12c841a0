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
    id: 'openrouter',
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    needsKey: true,
    models: [],
    note: hosted('OpenRouter and the provider that it picks'),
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
