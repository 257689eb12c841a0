import type { Completion } from './apis/api.ts'
import { bareToolName, harmonyAnswer, isHarmony } from './harmony.ts'
import { jsonCallIn } from './json-calls.ts'
import type { Reply, ToolSpec } from './messages.ts'
import { splitTextCalls } from './text-calls.ts'

/** A template may open the tag itself, so that only its end shows; a cut-off thought has only its start. */
function splitThinking(content: string): { thinking: string; answer: string } {
  const end = content.indexOf('</think>')
  const firstCall = content.search(/<tool_call>|<function=|to=functions\.|\{\s*"name"/)
  const opened = /^\s*<think>/.test(content)
  // After the start of a call, the tag is more likely part of the code that the call carries.
  if (end !== -1 && (opened || firstCall === -1 || end < firstCall)) {
    return { thinking: content.slice(0, end), answer: content.slice(end + '</think>'.length) }
  }
  return opened ? { thinking: content, answer: '' } : { thinking: '', answer: content }
}

export function replyFrom(completion: Completion, source: string, tools: readonly ToolSpec[]): Reply {
  const cutOff = completion.finishReason === 'length'
  const { thinking, answer } = splitThinking(completion.content)
  const native = completion.calls.map((call) => ({ ...call, name: bareToolName(call.name) }))
  // Some servers file the whole answer under reasoning.
  const misfiled = answer.trim() === '' && native.length === 0 && !cutOff
  const written = misfiled ? (completion.thoughts || thinking).replace('<think>', '') : answer
  const { text, calls } =
    native.length > 0
      ? { text: written, calls: native }
      : (jsonCallIn(written, tools) ?? splitTextCalls(written, tools))
  // A call in the text shows by itself whether it was finished.
  const last = native.at(-1)
  if (cutOff && last) last.args = null
  const { opaque } = completion
  const mustGoBack = Object.values(opaque).some((part) => Object.keys(part).length > 0)
  return {
    text: (isHarmony(written) ? harmonyAnswer(text) : text).trim(),
    calls,
    cutOff,
    ...(mustGoBack && { reasoning: { source, ...opaque } }),
  }
}
