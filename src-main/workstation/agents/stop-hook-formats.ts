// Where each agent keeps its stop hook, and how the hook talks to it.

/** What the hook has to say. With neither, the agent stops in silence. */
export interface StopAnswer {
  /** The agent's next instruction. */
  instruction?: string
  /** For the user. */
  message?: string
}

export interface StopHookFormat {
  name: string
  /** From the project's folder. */
  file: string
  event: string
  /** What a new file starts with. */
  blank: object
  entry: (command: string) => object
  answer: (answer: StopAnswer) => object
  /** What the user must do before the agent runs it. */
  note?: string
}

/** An agent that gives up on its hook sooner lets the work through unproved. */
const LIMIT_SECONDS = 900

const grouped = (timeout: number) => (command: string) => ({ hooks: [{ type: 'command', command, timeout }] })

const deciding =
  (decision: string) =>
  ({ instruction, message }: StopAnswer) => ({
    ...(instruction && { decision, reason: instruction }),
    ...(message && { systemMessage: message }),
  })

const usual = { event: 'Stop', blank: {}, entry: grouped(LIMIT_SECONDS), answer: deciding('block') }

export const stopHookFormats = {
  claude: { ...usual, name: 'Claude Code', file: '.claude/settings.local.json' },
  codex: {
    ...usual,
    name: 'Codex',
    file: '.codex/hooks.json',
    note: 'Codex runs it once you trust the project, and the hook itself under /hooks.',
  },
  cursor: {
    name: 'Cursor',
    file: '.cursor/hooks.json',
    event: 'stop',
    blank: { version: 1 },
    entry: (command) => ({ command, timeout: LIMIT_SECONDS }),
    answer: ({ instruction }) => (instruction ? { followup_message: instruction } : {}),
  },
  gemini: {
    name: 'Gemini CLI',
    file: '.gemini/settings.json',
    event: 'AfterAgent',
    blank: {},
    entry: grouped(LIMIT_SECONDS * 1000),
    answer: deciding('deny'),
    note: 'Gemini CLI runs it once you trust the folder.',
  },
  qwen: { ...usual, name: 'Qwen Code', file: '.qwen/settings.json' },
} satisfies Record<string, StopHookFormat>

export type HookedAgent = keyof typeof stopHookFormats

export const hookedAgents = Object.keys(stopHookFormats) as HookedAgent[]
