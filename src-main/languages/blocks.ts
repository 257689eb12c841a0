// Blocks, functions and expressions, found among tokens.
import type { Language, Token } from './tokens.ts'

/** Token indexes; `to` is just past the last. */
export interface Range {
  from: number
  to: number
}

export interface FunctionOutline {
  /** null when it has none. */
  name: string | null
  /** The index of its first token, or nearly. */
  at: number
  parameters: Token[]
  /** Without its braces, or its docstring. */
  body: Range
}

export const isOpening = (token?: Token): boolean => (token?.span ?? 0) > 0
export const isClosing = (token?: Token): boolean => token?.kind === 'mark' && ')]}'.includes(token.text)

/** The index after this token, or after the whole bracket that it opens. */
export const past = (tokens: readonly Token[], at: number): number => at + (tokens[at]?.span ?? 0) + 1

/** The index of the first token from here, outside brackets, that `stops`; or where the enclosing bracket closes. */
export function scan(
  tokens: readonly Token[],
  from: number,
  stops: (token: Token, at: number) => boolean,
): number {
  let at = from
  while (at < tokens.length && !isClosing(tokens[at]) && !stops(tokens[at]!, at)) at = past(tokens, at)
  return at
}

/** The index of the bracket that this one closes. */
export function openingOf(tokens: readonly Token[], closing: number): number {
  let at = closing - 1
  while (at > 0 && at + tokens[at]!.span !== closing) at--
  return at
}

/** Goes back from `to`, outside brackets, to just after a token that `stops` or the enclosing bracket. */
export function scanBack(
  tokens: readonly Token[],
  to: number,
  stops: (token: Token, at: number) => boolean,
): number {
  let at = to
  while (at > 0 && !isOpening(tokens[at - 1]) && !stops(tokens[at - 1]!, at - 1))
    at = isClosing(tokens[at - 1]) ? openingOf(tokens, at - 1) : at - 1
  return at
}

/** In Python, what belongs to the heading that starts here. */
export function indentedBlock(tokens: readonly Token[], heading: number): Range {
  const margin = tokens[heading]!.indent ?? tokens[heading - 1]?.indent ?? 0
  const from = scan(tokens, heading, ({ text }) => text === ':') + 1
  return { from, to: scan(tokens, from, ({ indent }) => indent !== null && indent <= margin) }
}

/** The braces that open here, or else the one statement or expression that starts here. */
export function blockAt(tokens: readonly Token[], at: number): Range {
  if (tokens[at]?.text === '{') return { from: at + 1, to: at + tokens[at]!.span }
  const ends = ({ text, indent, kind }: Token, index: number) =>
    text === ';' ||
    text === ',' ||
    text === 'else' ||
    (index > at &&
      indent !== null &&
      kind === 'word' &&
      (tokens[index - 1]!.kind !== 'mark' || isClosing(tokens[index - 1])))
  return { from: at, to: scan(tokens, at, ends) }
}

const control = /^(if|for|while|switch|catch|with|return|match|synchronized|try|await|when|in|range)$/

function pythonFunction(tokens: readonly Token[], at: number): FunctionOutline | null {
  if (tokens[at]!.text !== 'def') return null
  const opening = scan(tokens, at, ({ text }) => text === '(')
  const { from, to } = indentedBlock(tokens, at)
  const hasDocstring =
    tokens[from]?.kind === 'string' && (from + 1 === to || tokens[from + 1]?.indent !== null)
  const parameters = tokens.slice(opening + 1, past(tokens, opening) - 1)
  return {
    name: tokens[at + 1]?.text ?? null,
    at,
    parameters,
    body: { from: from + Number(hasDocstring), to },
  }
}

function bracedFunction(tokens: readonly Token[], at: number, language: Language): FunctionOutline | null {
  const [token, end] = [tokens[at]!, past(tokens, at)]
  const isBare = token.kind === 'word' && tokens[end]?.text === '=>' && tokens[at - 1]?.text !== ':'
  if (
    !(token.text === '(' || (isBare && language === 'javascript')) ||
    control.test(tokens[at - 1]?.text ?? '')
  )
    return null
  let nameAt = at - 1
  if (tokens[nameAt]?.text === '>') nameAt = scanBack(tokens, nameAt, ({ text }) => text === '<') - 2
  if (language === 'go' && tokens[nameAt]?.text === ']') nameAt = openingOf(tokens, nameAt) - 1
  const isDeclared =
    /^(func|fn)$/.test(tokens[nameAt - 1]?.text ?? '') ||
    (language === 'go' &&
      tokens[nameAt - 1]?.text === ')' &&
      tokens[openingOf(tokens, nameAt - 1) - 1]?.text === 'func')
  if ((language === 'go' || language === 'rust') && !(isDeclared && tokens[nameAt]!.kind === 'word'))
    return null
  const hasType = isDeclared || /^(:|throws)$/.test(tokens[end]?.text ?? '')
  const opensBody = ({ text, indent }: Token, index: number) =>
    text === '=>' ||
    text === ';' ||
    text === '=' ||
    (indent !== null && text !== 'where' && language !== 'rust') ||
    (text === '{' && !/^([:|&<,]|interface|struct)$/.test(tokens[index - 1]!.text))
  const opening = hasType ? scan(tokens, end, opensBody) : end
  const mark = tokens[opening]?.text
  if (mark !== '{' && (mark !== '=>' || language !== 'javascript')) return null
  while (/^(async|function|\*)$/.test(tokens[nameAt]?.text ?? '')) nameAt--
  if (/^[=:]$/.test(tokens[nameAt]?.text ?? '')) nameAt--
  const name =
    tokens[nameAt]?.kind === 'word' && !control.test(tokens[nameAt]!.text) ? tokens[nameAt]!.text : null
  const parameters = isBare ? [token] : tokens.slice(at + 1, end - 1)
  return { name, at, parameters, body: blockAt(tokens, mark === '{' ? opening : opening + 1) }
}

/** Outer ones first. */
export const functionsIn = (tokens: readonly Token[], language: Language): FunctionOutline[] =>
  tokens.flatMap(
    (_, at) =>
      (language === 'python' ? pythonFunction(tokens, at) : bracedFunction(tokens, at, language)) ?? [],
  )
