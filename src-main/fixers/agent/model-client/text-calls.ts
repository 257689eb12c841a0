// Tool calls that a model writes into its text, and the protocol for a model that can do nothing else.
import type { Json } from '../../../core/audit/audit-event.ts'
import { parseJson } from '../../../core/json.ts'
import { harmonyHeaderAt } from './harmony.ts'
import { endOfObject, isObject, repaired } from './json.ts'
import { argumentsFrom, type Ask, type Message, newCallId, type ToolCall, type ToolSpec } from './messages.ts'

export const toolLines = (tools: readonly ToolSpec[]): string =>
  tools
    .map(
      (tool) => `- ${tool.name}(${Object.keys(tool.parameters.properties).join(', ')}): ${tool.description}`,
    )
    .join('\n')

export const describeTextProtocol = (tools: readonly ToolSpec[]): string =>
  `To call a tool, write this and then wait for its result:
<tool_call>{"name": "read_file", "arguments": {"path": "src/example.js"}}</tool_call>
The tools:
${toolLines(tools)}`

/** How tools are offered in a prompt, and how a reply of the model's own looks there. */
export interface Protocol {
  describe(tools: readonly ToolSpec[]): string
  write(text: string, calls: readonly ToolCall[]): string
  stop?: string[]
}

const callAsText = ({ name, args }: ToolCall): string =>
  `<tool_call>${JSON.stringify({ name, arguments: args ?? {} })}</tool_call>`

const tagged: Protocol = {
  describe: describeTextProtocol,
  write: (text, calls) => [text, ...calls.map(callAsText)].join('\n'),
  // Left to go on, a small model makes up the result.
  stop: ['</tool_call>'],
}

/** The same request for a model that takes no tools. Roles alternate, as the templates of such models require. */
export function withToolsAsText({ messages, tools, ...ask }: Ask, protocol = tagged): Ask {
  function textOf(message: Message): string {
    if (message.role === 'tool') return `<tool_response>\n${message.content}\n</tool_response>`
    if (message.role === 'assistant') return protocol.write(message.content, message.calls)
    return message.role === 'system' && tools
      ? `${message.content}\n${protocol.describe(tools)}`
      : message.content
  }
  const turns: Message[] = []
  for (const message of messages) {
    const content = textOf(message).trim()
    const turn: Message =
      message.role === 'assistant'
        ? { ...message, content, calls: [] }
        : { role: message.role === 'system' ? 'system' : 'user', content }
    const last = turns.at(-1)
    if (last?.role === turn.role) last.content += `\n\n${content}`
    else turns.push(turn)
  }
  return { ...ask, messages: turns, ...(tools && { stop: protocol.stop }) }
}

interface Found {
  end: number
  call: ToolCall
}

function xmlCallAt(text: string, start: number, tools: readonly ToolSpec[]): Found | null {
  const [whole, name, body = '', closed] =
    /^<function=([\w-]+)>([^]*?)(?:(<\/function>|<\/tool_call>)|$)/.exec(text.slice(start)) ?? []
  const tool = tools.find((offered) => offered.name === name)
  if (!whole || !tool) return null
  const entries = [...body.matchAll(/<parameter=([\w-]+)>\n?([^]*?)\n?<\/parameter>/g)].map(
    ([, key = '', raw = '']): [string, Json] => {
      const type = tool.parameters.properties[key]?.type ?? 'string'
      return [key, type === 'string' ? raw : (parseJson(raw) ?? raw)]
    },
  )
  const args = closed ? Object.fromEntries(entries) : null
  return { end: start + whole.length, call: { id: newCallId(), name: tool.name, args } }
}

/** Small models put real line breaks and tabs inside JSON strings. */
const escapeBreaks = (json: string) =>
  json.replace(/"(?:[^"\\]|\\.)*"/gs, (text) =>
    text.replace(/[\n\r\t]/g, (c) => JSON.stringify(c).slice(1, -1)),
  )

const opensCall = /(<tool_call>|<tools>|\[TOOL_REQUEST\])[^{]*$/

function jsonCallAt(text: string, start: number, tools: readonly ToolSpec[]): Found | null {
  const before = text.slice(Math.max(start - 200, 0), start)
  // An object in the middle of a sentence is a mention of a call, not a call.
  if (!opensCall.test(before) && !/(^|\n|```\w*|\[|\},)\s*$/.test(before)) return null
  const closed = endOfObject(text, start)
  const end = closed ?? text.length
  const source = text.slice(start, end)
  const hasSingleQuotes = closed !== null && /"\s*:\s*'/.test(source)
  const value = parseJson(escapeBreaks(source)) ?? (hasSingleQuotes ? repaired(source) : undefined)
  const name = isObject(value) ? value.name : /"name"\s*:\s*"([\w-]+)"/.exec(source)?.[1]
  const tool = tools.find((offered) => offered.name === name)
  if (!tool) return null
  const args = isObject(value) ? argumentsFrom(value.arguments ?? value.parameters ?? {}) : null
  return { end, call: { id: newCallId(), name: tool.name, args } }
}

function harmonyCallAt(text: string, start: number, tools: readonly ToolSpec[]): Found | null {
  const header = harmonyHeaderAt(text, start, tools)
  if (!header) return null
  const end = endOfObject(text, header.opens) ?? text.length
  const args = argumentsFrom(escapeBreaks(text.slice(header.opens, end)))
  return { end, call: { id: newCallId(), name: header.name, args } }
}

const finders: Record<string, typeof jsonCallAt> = { '<function=': xmlCallAt, 'to=': harmonyCallAt }

const wrappers = /<\/?tool_call>|<\/?tools>|\[(END_)?TOOL_REQUEST\]|```\w*|^[\s,[\]]+$/gm

/** Only offered names count, since quoted file content can look like a call. */
export function splitTextCalls(
  text: string,
  tools: readonly ToolSpec[],
): { text: string; calls: ToolCall[] } {
  const calls: ToolCall[] = []
  let prose = ''
  let done = 0
  for (const { 0: opening, index } of text.matchAll(/<function=|to=|\{\s*"(?:name|arguments|type)"/g)) {
    if (index < done) continue
    const found = (finders[opening] ?? jsonCallAt)(text, index, tools)
    if (!found) continue
    prose += text.slice(done, index)
    calls.push(found.call)
    done = found.end
  }
  if (calls.length === 0) return { text, calls }
  return { text: (prose + text.slice(done)).replace(wrappers, '').trim(), calls }
}
