// For a server that can hold a reply to a schema, but whose template knows no tool calls: each reply is one call.
import { parseJson } from '../../../core/json.ts'
import { isObject } from './json.ts'
import { argumentsFrom, type Ask, newCallId, type Reply, type ToolSpec } from './messages.ts'
import { type Protocol, toolLines, withToolsAsText } from './text-calls.ts'

/** Left to talk, a small model uses up its reply before it makes the call. */
const LONGEST_THOUGHT = 300

const NO_CALL: ToolSpec = {
  name: 'done',
  description: 'Make no call, because nothing is left to do.',
  parameters: { type: 'object', properties: {} },
}

const protocol: Protocol = {
  describe: (tools) => `Each reply is one JSON object, which calls one tool:
{"thought": "one sentence", "name": "the tool", "arguments": {}}
The tools:
${toolLines([...tools, NO_CALL])}`,
  write: (thought, calls) =>
    (calls.length > 0 ? calls : [{ name: NO_CALL.name, args: {} }])
      .map(({ name, args }) => JSON.stringify({ thought, name, arguments: args ?? {} }))
      .join('\n'),
}

const schemaOf = ({ name, parameters }: ToolSpec) => ({
  type: 'object',
  properties: {
    thought: { type: 'string', maxLength: LONGEST_THOUGHT },
    name: { const: name },
    arguments: { ...parameters, additionalProperties: false },
  },
  required: ['thought', 'name', 'arguments'],
  additionalProperties: false,
})

export const withCallsAsJson = (ask: Ask): Ask => ({
  ...withToolsAsText(ask, protocol),
  schema: { name: 'call', schema: { anyOf: [...(ask.tools ?? []), NO_CALL].map(schemaOf) } },
})

/** null for a reply in any other form. One that was cut off gives a call with no arguments. */
export function jsonCallIn(text: string, tools: readonly ToolSpec[]): Pick<Reply, 'text' | 'calls'> | null {
  const [, thought, name] =
    /^\s*\{\s*"thought":\s*("(?:[^"\\]|\\.)*"),\s*"name":\s*"([\w-]+)"/.exec(text) ?? []
  const said = parseJson(thought ?? '')
  if (!name || typeof said !== 'string') return null
  const whole = parseJson(text)
  const args = isObject(whole) ? argumentsFrom(whole.arguments) : null
  return {
    text: said,
    calls: tools.some((tool) => tool.name === name) ? [{ id: newCallId(), name, args }] : [],
  }
}
