import type { AgentAccess } from '../../core/outside-agent.ts'

export interface KnownAgent {
  /** What `--agent` takes. */
  id: string
  name: string
  /** Speaks the Agent Client Protocol on its standard input and output. */
  argv: [string, ...string[]]
  /** The npm package that holds that program. */
  package: string
  login: string
  access: AgentAccess
}

const ANY_PROVIDER =
  'ANTHROPIC|OPENAI|AZURE_OPENAI|GEMINI|GOOGLE_(API|GENAI|GENERATIVE|GEMINI)|OPENROUTER|DASHSCOPE|DEEPSEEK|GROQ|MISTRAL|MOONSHOT|NEBIUS|NVIDIA|OLLAMA|XAI'

const startingWith = (prefixes: string) => new RegExp(`^(${prefixes})_`)

export const knownAgents: KnownAgent[] = [
  {
    id: 'opencode',
    name: 'OpenCode',
    argv: ['opencode', 'acp'],
    package: 'opencode-ai',
    login: 'opencode auth login',
    access: {
      places: [
        { path: '.config/opencode', movedBy: 'OPENCODE_CONFIG_DIR' },
        { path: '.local/share/opencode' },
        { path: '.local/state/opencode' },
      ],
      variables: startingWith(`OPENCODE|${ANY_PROVIDER}`),
    },
  },
  {
    id: 'qwen',
    name: 'Qwen Code',
    argv: ['qwen', '--acp'],
    package: '@qwen-code/qwen-code',
    login: 'qwen',
    access: {
      places: [{ path: '.qwen', movedBy: 'QWEN_HOME' }],
      variables: startingWith(`QWEN(?!_RUNTIME_DIR)|BAILIAN|${ANY_PROVIDER}`),
    },
  },
  {
    id: 'claude',
    name: 'Claude Code',
    argv: ['claude-agent-acp'],
    package: '@agentclientprotocol/claude-agent-acp',
    login: 'claude /login',
    access: {
      places: [{ path: '.claude', movedBy: 'CLAUDE_CONFIG_DIR' }, { path: '.claude.json' }],
      variables: startingWith('ANTHROPIC|CLAUDE_CODE_(OAUTH|USE|DISABLE|MAX)'),
    },
  },
  {
    id: 'codex',
    name: 'Codex',
    argv: ['codex-acp'],
    package: '@agentclientprotocol/codex-acp',
    login: 'codex login',
    access: {
      places: [{ path: '.codex', movedBy: 'CODEX_HOME' }],
      variables: startingWith('OPENAI|CODEX_API'),
    },
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    argv: ['gemini', '--acp'],
    package: '@google/gemini-cli',
    login: 'gemini',
    access: {
      places: [{ path: '.gemini' }],
      variables: startingWith('GEMINI(?!_CLI_HOME)|GOOGLE_(API|GENAI|GEMINI|CLOUD)'),
    },
  },
]

/** Their folders hold the keys to much more than a model. */
const LAUNCHERS =
  /^(node|npm|npx|pnpm|yarn|bunx?|deno|python[\d.]*|uvx?|pipx|cargo|go|java|ssh|docker|env|(ba|z)?sh)$/

/** Any other agent is taken to keep its settings under its program's name, as nearly all do. */
export function accessByName(program: string): AgentAccess {
  const name = /^[a-z]\w*/i.exec(program)?.[0]
  if (!name || LAUNCHERS.test(program)) return { places: [], variables: startingWith(ANY_PROVIDER) }
  const folders = [...new Set([name, program])].flatMap((each) => [
    `.${each}`,
    `.config/${each}`,
    `.local/share/${each}`,
  ])
  return {
    places: folders.map((path) => ({ path })),
    variables: startingWith(`${name.toUpperCase()}|${ANY_PROVIDER}`),
  }
}
