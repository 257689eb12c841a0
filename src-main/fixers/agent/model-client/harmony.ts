// gpt-oss writes in Harmony: messages on channels, with a call addressed `to=functions.NAME`. A server that
// does not parse it passes it on as text, with its special tokens or with only the words between them.
import type { ToolSpec } from './messages.ts'

const TOKEN = String.raw`<\|(?:start|end|channel|message|constrain|call|return)\|>`
const HEADER_WORDS = String.raw`(?:\s|${TOKEN}|assistant|commentary|analysis|final|json|code)*`
const opensHeader = new RegExp(String.raw`(^|\n|${TOKEN}|assistant|commentary|analysis)\s*$`)

/** The tool that the header at `start` addresses, and where its arguments open. */
export function harmonyHeaderAt(text: string, start: number, tools: readonly ToolSpec[]) {
  if (!opensHeader.test(text.slice(Math.max(start - 200, 0), start))) return null
  for (const { name } of tools) {
    const header = new RegExp(String.raw`^to=(?:\w+\.)?${name}${HEADER_WORDS}(?=\{)`)
    const found = header.exec(text.slice(start, start + 300))
    if (found) return { name, opens: start + found[0].length }
  }
  // With its tokens it is a call beyond doubt. The model is then told that the tool is not on offer.
  const [whole, name] =
    /^to=([\w.-]+)[^{]{0,80}<\|message\|>(?=\{)/.exec(text.slice(start, start + 300)) ?? []
  return whole && name && tools.length > 0 ? { name: bareToolName(name), opens: start + whole.length } : null
}

/** A server that parses it by halves leaves some of the header in the tool's name. */
export const bareToolName = (name: string): string => name.replace(/^functions\.|<\|.*$/gs, '')

const marked = new RegExp(String.raw`^\s*${TOKEN}|<\|channel\|>\w+\s*(<\|message\|>|to=)`)
const unmarked = /^\s*(analysis[^]*assistant(final|commentary|analysis| to=)|(assistant)?commentary to=)/

export const isHarmony = (text: string): boolean => marked.test(text) || unmarked.test(text)

/** What is addressed to the user: no analysis, and no headers. */
export function harmonyAnswer(text: string): string {
  const header = text.includes('<|channel|>')
    ? /<\|channel\|>(analysis|commentary|final)/
    : /(?:^\s*|assistant)(analysis|commentary|final)/
  const [before = '', ...rest] = text.split(header)
  const said = rest.filter((_, at) => at % 2 === 1 && rest[at - 1] !== 'analysis')
  const tokens = new RegExp(String.raw`<\|start\|>assistant|<\|constrain\|>\w*|${TOKEN}`, 'g')
  return [before, ...said].map((part) => part.replace(tokens, '').trim()).join('\n')
}
