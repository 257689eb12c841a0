// A compiler gives no code to some lines, such as a signature's or a label's. This finds what they run with.
import type { CoverageTarget, MeasuredFile } from '../core/coverage.ts'
import { type Token, tokensOf } from '../languages/tokens.ts'

/** Indexes of tokens, from its first word to its closing brace. */
type Extent = { from: number; to: number }

const control = /^(if|for|while|switch|catch|synchronized|try)$/

/** The brace that opens the body of a function whose heading has this token, if there is one. */
function bodyAfter(tokens: Token[], at: number, hasKeyword: boolean): number | null {
  const { text, kind } = tokens[at]!
  const isHeading = hasKeyword
    ? /^(func|fn)$/.test(text)
    : kind === 'word' && tokens[at + 1]?.text === '(' && !control.test(text) && tokens[at - 1]?.text !== '@'
  if (!isHeading) return null
  let next = hasKeyword ? at + 1 : at + 2 + tokens[at + 1]!.span
  if (!hasKeyword && !/^(\{|throws)$/.test(tokens[next]?.text ?? '')) return null
  for (; next < tokens.length && !/^[;=)}]$/.test(tokens[next]!.text); next += tokens[next]!.span + 1)
    if (tokens[next]!.text === '{' && !/^(interface|struct)$/.test(tokens[next - 1]!.text)) return next
  return null
}

function functionsIn(path: string, tokens: Token[]): Extent[] {
  return tokens.flatMap(({ line }, at) => {
    const body = bodyAfter(tokens, at, !path.endsWith('.java'))
    if (body === null) return []
    let from = at
    while (tokens[from - 1]?.line === line) from--
    return { from, to: body + tokens[body]!.span }
  })
}

/** The words, numbers and strings of a file, which are what can be said to run. */
export const wordsOfCode = ({ path, text }: CoverageTarget): Token[] =>
  (tokensOf(path, text) ?? []).filter(({ kind, text: word }) => kind !== 'mark' && word !== 'else')

/**
 * `parts` is of the whole file. A function with none was not compiled or not loaded, and gets one that never
 * runs. What is outside any function is left to run when the file is loaded.
 */
export function withLooseLines(target: CoverageTarget, given: number[][], isLoaded: boolean): MeasuredFile {
  const tokens = tokensOf(target.path, target.text) ?? []
  const functions = functionsIn(target.path, tokens)
  const parts = given.map((lines) => [...lines])
  const firstOn = new Map<number, number>()
  for (const [part, lines] of given.entries())
    for (const line of lines) if (!firstOn.has(line)) firstOn.set(line, part)
  const isPlaced = ({ line }: Token) => firstOn.has(line)
  const endsStatement = ({ text }: Token) => /^[;{}]$/.test(text)
  let outside = 0

  for (const line of target.lines.filter((each) => !firstOn.has(each))) {
    // A line inside a long string has no token of its own.
    const own = tokens.findIndex((token) => token.line === line && token.kind !== 'mark')
    const at = own >= 0 ? own : tokens.findLastIndex((token) => token.line <= line)
    const around = functions.findLast(({ from, to }) => from <= at && at <= to)
    if (!around) {
      outside++
      continue
    }
    const [before, after] = [tokens.slice(around.from, at), tokens.slice(at, around.to + 1)]
    const isLabel = /^(case|default)$/.test(tokens[at]!.text)
    const sameStatement = isLabel ? [] : before.slice(before.findLastIndex(endsStatement) + 1)
    const near = sameStatement.findLast(isPlaced) ?? after.find(isPlaced) ?? before.findLast(isPlaced)
    if (near) parts[firstOn.get(near.line)!]!.push(line)
    else parts.push([line])
  }
  const isOnlyConstants = !isLoaded && outside > 0 && outside === target.lines.length
  return {
    parts,
    doubt: isOnlyConstants ? 'Its changed lines are declarations, which a run does not count.' : undefined,
  }
}
