export interface ModelSettings {
  /** A preset's id, or `custom`. */
  provider: string
  baseUrl: string
  model: string
  /** A stronger model at the same endpoint, used when the first one fails or is stuck. */
  escalationModel: string | null
  /** null: ask the endpoint. */
  contextTokens: number | null
  /** US dollars for a million tokens. null: ask the endpoint, or count no money. */
  price: { input: number; output: number } | null
}

export interface Budget {
  turns: number
  tokens: number
  dollars: number | null
  seconds: number
}

export interface Usage {
  inputTokens: number
  outputTokens: number
  dollars?: number
}

export interface Plan {
  summary: string
  steps: string[]
  files: string[]
  commands: string[]
  /** The model's own view. It may raise a decision's score and never lowers it. */
  risk: { level: 'low' | 'medium' | 'high'; reason: string }
}
