import { errorCode, Refusal } from '../../../core/refusal.ts'
import type { Activity } from '../../../core/run.ts'
import { traced } from '../../../core/tracing.ts'
import { BadText } from '../../edit-guards.ts'
import type { JsonObject } from '../model-client/json.ts'
import type { ToolCall } from '../model-client/messages.ts'
import type { ReadingContext } from '../tool-context.ts'
import { MALFORMED, Mistake, type Tool, type ToolResult } from './tool.ts'

/** The names that models know from other agents' tools. */
const aliases: Record<string, string[]> = {
  path: ['file', 'file_path', 'filename'],
  old: ['old_string', 'old_str', 'old_text'],
  new: ['new_string', 'new_str', 'new_text'],
  query: ['pattern', 'text'],
  glob: ['path'],
  command: ['cmd'],
  stdin: ['script'],
  name: ['test', 'test_name'],
  to: ['new_path', 'destination'],
  quote: ['code', 'snippet', 'evidence'],
  message: ['title', 'description'],
}

function normalised(args: JsonObject): JsonObject {
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
  for (const [name, others] of Object.entries(aliases)) {
    given[name] ??= others.map((other) => given[other]).find((value) => value !== undefined)
  }
  return given
}

export type CallResult = ToolResult & { outcome: Activity['outcome'] }

async function attempt<Context extends ReadingContext>(
  tool: Tool<Context> | undefined,
  offered: readonly Tool<Context>[],
  args: JsonObject | null,
  context: Context,
  room: number,
): Promise<CallResult> {
  try {
    if (!tool) {
      const names = offered.map(({ spec }) => spec.name).join(', ')
      throw new Refusal('forbidden', `That tool is not on offer. Use one of ${names}.`)
    }
    if (!args) {
      throw new Mistake(
        MALFORMED,
        'Not run: the arguments were cut off or were not valid JSON. Send the call again, smaller if it was long.',
      )
    }
    return { ...(await tool.run(args, context, room)), outcome: 'ok' }
  } catch (error) {
    context.modelSession.signal.throwIfAborted()
    if (error instanceof Mistake) return { outcome: 'failed', text: error.message, detail: error.detail }
    if (error instanceof Refusal) {
      return {
        outcome: 'refused',
        text: `Refused. ${error.message}`,
        detail: error instanceof BadText ? error.detail : error.message,
      }
    }
    const code = errorCode(error)
    if (!code) throw error
    return { outcome: 'failed', text: `That path can't be used (${code}).`, detail: code }
  }
}

const LONGEST_LABEL = 300
const LONGEST_COMMAND = 4000

const commandIn = (args: JsonObject | null) =>
  [args?.command, args?.stdin].filter((part) => typeof part === 'string').join('\n') || null

async function record(
  { masker, editSession, modelSession }: ReadingContext,
  called: string,
  args: JsonObject | null,
  ran: string | null,
  result: Pick<CallResult, 'outcome' | 'detail'>,
): Promise<void> {
  const label = async (text: string, most = LONGEST_LABEL) =>
    (await masker.mask(text)).slice(0, most).toWellFormed()
  const { outcome } = result
  const name = await label(called)
  const path = typeof args?.path === 'string' ? await label(args.path) : null
  const command = ran && (await label(ran, LONGEST_COMMAND))
  const detail = await label(result.detail)
  const subject = command?.split('\n')[0]?.slice(0, LONGEST_LABEL) ?? path
  editSession.note({ kind: 'tool', outcome, text: subject ? `${name} ${subject}` : name, detail })
  await modelSession.options.onEvent({
    type: 'tool',
    name,
    path,
    outcome,
    detail,
    ...(command && { command }),
  })
}

/** The one way in which a call is carried out: checked, traced, shown in the timeline and audited. */
export function runCall<Context extends ReadingContext>(
  call: ToolCall,
  tools: readonly Tool<Context>[],
  context: Context,
  room: number,
): Promise<CallResult> {
  const tool = tools.find(({ spec }) => spec.name === call.name)
  const spanName = tool?.spec.name ?? 'unknown'
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': spanName,
    'gen_ai.tool.type': 'function',
  }
  return traced(`execute_tool ${spanName}`, attributes, async (span) => {
    const args = call.args && normalised(call.args)
    const command = tool?.spec.name === 'run_command' ? commandIn(args) : null
    const result = await attempt(tool, tools, args, context, room).catch(async (error: unknown) => {
      // A command has run, however the run ends.
      if (command) await record(context, call.name, args, command, { outcome: 'failed', detail: 'stopped' })
      throw error
    })
    if (result.outcome !== 'ok') span.setAttribute('error.type', result.outcome)
    await record(context, call.name, args, command, result)
    return result
  })
}
