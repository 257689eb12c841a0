import type { Language, Token } from './tokens.ts'

/** The tokens outside any bracket, opening brackets included, each with its index. */
export function outermost(tokens: readonly Token[]): [Token, number][] {
  const found: [Token, number][] = []
  for (let index = 0; index < tokens.length; index += tokens[index]!.span + 1)
    found.push([tokens[index]!, index])
  return found
}

export const inside = (tokens: readonly Token[], opening: number): Token[] =>
  tokens.slice(opening + 1, opening + tokens[opening]!.span)

/** How many tokens at the start are decorators, annotations or attributes. */
export function annotationsLength(tokens: readonly Token[]): number {
  let at = 0
  for (;;) {
    if (tokens[at]?.text === '#' && tokens[at + 1]?.text === '[') at += 2 + tokens[at + 1]!.span
    else if (tokens[at]?.text === '@') {
      do at += 2
      while (tokens[at]?.text === '.')
      if (tokens[at]?.text === '(') at += tokens[at]!.span + 1
    } else return at
  }
}

const carriesOn = /^(else|elif|except|catch|finally|where|throws|extends|implements)$/

function startsStatement(
  token: Token,
  soFar: () => Token[],
  previous: Token,
  margin: number,
  language: Language,
) {
  if (previous.text === ';' && language !== 'python') return true
  if (token.indent === null || carriesOn.test(token.text)) return false
  if (language === 'python' && token.indent > margin) return false
  const canEnd = previous.kind !== 'mark' || /^([)\]}>*]|\+\+|--|\.)$/.test(previous.text)
  const canStart = token.kind !== 'mark' || '@#'.includes(token.text)
  if (language !== 'python' && !(canEnd && canStart && previous.text !== '.')) return false
  if (language === 'rust' && previous.text !== '}') return false
  const statement = soFar()
  return annotationsLength(statement) < statement.length
}

/** The statements or declarations of one block, each with its annotations and its own blocks. */
export function statementsOf(tokens: readonly Token[], language: Language): Token[][] {
  const statements: Token[][] = []
  const margin = tokens[0]?.indent ?? 0
  let start = 0
  for (const [token, index] of outermost(tokens).slice(1)) {
    const soFar = () => tokens.slice(start, index)
    if (!startsStatement(token, soFar, tokens[index - 1]!, margin, language)) continue
    statements.push(soFar())
    start = index
  }
  return start < tokens.length ? [...statements, tokens.slice(start)] : statements
}

/** The index just past the line that holds this token, taking brackets whole. */
export function endOfLine(tokens: readonly Token[], from: number): number {
  let at = from + tokens[from]!.span + 1
  while (at < tokens.length && tokens[at]!.indent === null && !/^[;)\]}]$/.test(tokens[at]!.text))
    at += tokens[at]!.span + 1
  return at
}

/** The index just past the `<…>` that starts here. */
export function endOfTypeArguments(tokens: readonly Token[], from: number): number {
  let depth = 0
  for (let at = from; at < tokens.length; at += tokens[at]!.span + 1) {
    depth += Number(tokens[at]!.text === '<') - Number(tokens[at]!.text === '>')
    if (depth === 0) return at + 1
  }
  return from + 1
}
