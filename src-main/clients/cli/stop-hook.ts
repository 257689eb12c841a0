import type { Command } from 'commander'
import { SUPERVISED_VARIABLE } from '../../core/outside-agent.ts'
import { messageOf } from '../../core/refusal.ts'
import {
  type HookedAgent,
  hookedAgents,
  type StopAnswer,
  stopHookFormats,
} from '../../workstation/agents/stop-hook-formats.ts'
import { readInputText } from './options.ts'
import { type Required, requireOption } from './requirement.ts'
import { inSession } from './session.ts'

/** What the agents send. Cursor has the last two. */
interface StopEvent {
  cwd?: unknown
  session_id?: unknown
  conversation_id?: unknown
  status?: unknown
}

async function answerTo(
  agent: HookedAgent,
  required: Required | undefined,
  command: Command,
): Promise<StopAnswer> {
  const text = process.stdin.isTTY ? '' : await readInputText('-')
  const event = (JSON.parse(text.trim() || '{}') ?? {}) as StopEvent
  // Countersign proves the work of an agent that it runs, and one that was interrupted has not said that it is done.
  if (process.env[SUPERVISED_VARIABLE] || event.status === 'aborted' || event.status === 'error') return {}
  const session = JSON.stringify(event.session_id ?? event.conversation_id ?? null)
  const path = typeof event.cwd === 'string' ? event.cwd : process.cwd()
  let answer: StopAnswer = {}
  await inSession(command, async ({ call }) => {
    answer = await call('hook.stop', { path, agent, session, mustProve: required === 'proven' })
    return { json: null, text: '' }
  })
  return answer
}

/** Each exits 0 whatever happens, since agents take some exit codes as an order to go on. */
export function addStopHooks(run: Command): void {
  for (const agent of hookedAgents)
    run
      .command(agent)
      .addOption(requireOption())
      .action(async (options: { require?: Required }, command: Command) => {
        const answer = await answerTo(agent, options.require, command).catch((error: unknown): StopAnswer => {
          const message = `Countersign could not prove this work. ${messageOf(error)}`
          console.error(message)
          return { message }
        })
        const output = stopHookFormats[agent].answer(answer)
        if (Object.keys(output).length > 0) console.log(JSON.stringify(output))
      })
}
