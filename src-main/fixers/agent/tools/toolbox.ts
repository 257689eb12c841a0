import { errorCode, Refusal } from '../../../core/refusal.ts'
import type { Activity } from '../../../core/run.ts'
import { traced } from '../../../core/tracing.ts'
import { BadText } from '../../edit-guards.ts'
import type { JsonObject } from '../model-client/json.ts'
import type { ToolCall } from '../model-client/messages.ts'
import type { ToolContext } from '../tool-context.ts'
import { addTest } from './add-test.ts'
import { deleteFile } from './delete-file.ts'
import { discardEdits } from './discard-edits.ts'
import { editFile } from './edit-file.ts'
import { finishChange } from './finish-change.ts'
import { listFiles } from './list-files.ts'
import { readFile } from './read-file.ts'
import { reportFinding } from './report-finding.ts'
import { runTests } from './run-tests.ts'
import { search } from './search.ts'
import { MALFORMED, Mistake, type Tool, type ToolResult } from './tool.ts'
import { webSearch } from './web-search.ts'
import { writeFile } from './write-file.ts'

const reading = [listFiles, readFile, search, reportFinding]
const editing = [editFile, writeFile, addTest, deleteFile, discardEdits, runTests, finishChange]

/** Batches run side by side and are many, so they get few tools. */
export const batchTools = [readFile, search, reportFinding]

export function toolsFor({ modelSession }: ToolContext, { edit }: { edit: boolean }): Tool[] {
  const { tavilyKey } = modelSession.options
  return [...reading, ...(edit ? editing : []), ...(tavilyKey ? [webSearch(tavilyKey)] : [])]
}

/** The names that models know from other agents' tools. */
const aliases: Record<string, string[]> = {
  path: ['file', 'file_path', 'filename'],
  old: ['old_string', 'old_str', 'old_text'],
  new: ['new_string', 'new_str', 'new_text'],
  query: ['pattern', 'text'],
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

async function attempt(
  tool: Tool | undefined,
  args: JsonObject | null,
  context: ToolContext,
  room: number,
): Promise<CallResult> {
  try {
    if (!tool)
      throw new Refusal('forbidden', 'That tool is not on offer. Use only the tools that you were given.')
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

/** The one way in which a call is carried out: checked, traced, shown in the timeline and audited. */
export function runCall(
  call: ToolCall,
  tools: readonly Tool[],
  context: ToolContext,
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
    const result = await attempt(tool, args, context, room)
    const { outcome } = result
    if (outcome !== 'ok') span.setAttribute('error.type', outcome)
    const label = async (text: string) => (await context.masker.mask(text)).slice(0, LONGEST_LABEL)
    const name = await label(call.name)
    const path = typeof args?.path === 'string' ? await label(args.path) : null
    const detail = await label(result.detail)
    context.editSession.note({ kind: 'tool', outcome, text: path ? `${name} ${path}` : name, detail })
    await context.modelSession.options.onEvent({ type: 'tool', name, path, outcome, detail })
    return result
  })
}
