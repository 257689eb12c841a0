import type { Assembly } from './assembly.ts'
import type { Reply, ToolSpec } from './messages.ts'
import { splitTextCalls } from './text-calls.ts'

/** A template may open the tag itself, so that only its end shows; a cut-off thought has only its start. */
function splitThinking(content: string): { thinking: string; answer: string } {
  const end = content.indexOf('</think>')
  const firstCall = content.search(/<tool_call>|<function=|\{\s*"name"/)
  const opened = /^\s*<think>/.test(content)
  // After the start of a call, the tag is more likely part of the code that the call carries.
  if (end !== -1 && (opened || firstCall === -1 || end < firstCall)) {
    return { thinking: content.slice(0, end), answer: content.slice(end + '</think>'.length) }
  }
  return opened ? { thinking: content, answer: '' } : { thinking: '', answer: content }
}

export function replyFrom(assembly: Assembly, model: string, tools: readonly ToolSpec[]): Reply {
  const cutOff = assembly.finishReason === 'length'
  const { thinking, answer } = splitThinking(assembly.content)
  const native = assembly.calls
  // Some servers file the whole answer under reasoning.
  const misfiled = answer.trim() === '' && native.length === 0 && !cutOff
  const written = misfiled ? (assembly.thoughts || thinking).replace('<think>', '') : answer
  const { text, calls } =
    native.length > 0 ? { text: written, calls: native } : splitTextCalls(written, tools)
  const last = calls.at(-1)
  if (cutOff && last) last.args = null
  const fields = assembly.reasoningFields
  const mustGoBack = calls.length > 0 && Object.keys(fields).length > 0
  return { text: text.trim(), calls, cutOff, ...(mustGoBack && { reasoning: { model, fields } }) }
}
