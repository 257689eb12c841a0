import picomatch from 'picomatch'
import type { RefusedEdit, Workspace } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import { refuseCredentials } from '../agent/project-view.ts'

/** These name hooks, plugins and servers, which an agent would run outside any sandbox once they were applied. */
const isAgentSettings = picomatch(
  [
    '**/.{claude,gemini,qwen}/settings*.json',
    '**/.{claude,codex,cursor,gemini,qwen}/hooks/**',
    '**/.{codex,cursor}/{hooks.json,mcp.json,config.toml}',
    '**/{.mcp.json,opencode.json,opencode.jsonc}',
    '**/.opencode/**',
  ],
  { dot: true, nocase: true },
)

/** Takes what the agent wrote into the workspace's edits. Rewritten tests and broken code are the proof's to judge. */
export const captureAgentEdits = (workspace: Workspace): Promise<RefusedEdit[]> =>
  workspace.capture(async ({ path }) => {
    refuseCredentials(path)
    if (isAgentSettings(path))
      throw new Refusal('forbidden', `${path} says what agents may run, so an agent may not change it.`)
  })
