// Python, Go, Rust and the JVM's languages as tokens, with just enough structure to put faults in.
import { annotationsLength, endOfLine } from '../statements.ts'
import type { Language, Token } from '../tokens.ts'
import { isAssertion, isLogging, namesNoBehaviour, takesNoBehaviour } from './vocabulary.ts'

/** Tokens from the first index up to the second. */
export type Span = [from: number, to: number]

export class TokenSource {
  readonly language: Language
  readonly text: string
  readonly tokens: Token[]
  /** For each token, the index of the bracket that it is in, or -1. */
  readonly #around: number[] = []

  constructor(language: Language, text: string, tokens: Token[]) {
    this.language = language
    this.text = text
    this.tokens = tokens
    const open: number[] = []
    for (const [index, token] of tokens.entries()) {
      if (token.kind === 'mark' && ')]}'.includes(token.text)) open.pop()
      this.#around.push(open.at(-1) ?? -1)
      if (token.span > 0) open.push(index)
    }
  }

  at(index: number): string {
    return this.tokens[index]?.text ?? ''
  }

  place([from, to]: Span): { start: number; end: number } {
    return { start: this.tokens[from]!.start, end: this.tokens[to - 1]!.end }
  }

  source(span: Span): string {
    if (span[0] >= Math.min(span[1], this.tokens.length)) return ''
    const { start, end } = this.place(span)
    return this.text.slice(start, end)
  }

  /** The first index from `from` at which `ends` holds or the bracket around it closes. Brackets are taken whole. */
  until(from: number, ends: (index: number) => boolean): number {
    let at = from
    while (at < this.tokens.length && !/^[)\]}]$/.test(this.at(at)) && !ends(at))
      at += this.tokens[at]!.span + 1
    return at
  }

  startsStatement(index: number): boolean {
    const [token, around] = [this.tokens[index], this.#around[index] ?? -1]
    if (!token || token.indent === null) return false
    if (this.language === 'python') return around === -1
    if (token.kind === 'mark' && token.text !== '*') return false
    const previous = this.tokens[index - 1]
    const follows = !previous || previous.kind !== 'mark' || /^([;{}:)\]]|\+\+|--)$/.test(previous.text)
    return follows && (around === -1 || this.at(around) === '{')
  }

  /** Just past the simple statement that starts here, without its semicolon. */
  endOfStatement(from: number): number {
    return this.until(from, (at) => this.at(at) === ';' || (at > from && this.startsStatement(at)))
  }

  /** The condition of the `if` at this index. */
  conditionOf(index: number): Span {
    const from = index + 1
    if (this.language === 'jvm') return [from + 1, from + (this.tokens[from]?.span ?? 0)]
    if (this.language === 'python')
      return [
        from,
        this.until(from, (at) => /^(:|,|else|for|if|async)$/.test(this.at(at)) || this.startsStatement(at)),
      ]
    const to = this.until(from, (at) => /^(\{|=>)$/.test(this.at(at)))
    const setUp = this.until(from, (at) => at >= to || this.at(at) === ';')
    return [setUp < to ? setUp + 1 : from, to]
  }

  /** What the `if` at this index guards. Empty where it is part of an expression. */
  bodyOf(index: number): Span {
    const after = this.conditionOf(index)[1] + Number(this.language === 'jvm')
    if (this.at(after) === '{') return [after + 1, after + this.tokens[after]!.span]
    if (this.language === 'jvm') return [after, this.endOfStatement(after)]
    const margin = this.tokens[index]!.indent
    if (this.at(after) !== ':' || margin === null) return [after, after]
    return [
      after + 1,
      this.until(after + 1, (at) => this.startsStatement(at) && this.tokens[at]!.indent! <= margin),
    ]
  }

  /** The dotted name before the `(` at this index, and where that begins. */
  calleeOf(index: number): { name: string; from: number } {
    let from = index - Number(this.at(index - 1) === '!')
    let name = this.at(from) === '!' ? '!' : ''
    while (this.tokens[from - 1]?.kind === 'word') {
      name = this.at(--from) + name
      if (!/^(\.|::)$/.test(this.at(from - 1))) break
      name = this.at(--from) + name
    }
    return { name, from }
  }
}

function reportingCall(code: TokenSource, index: number): Span | null {
  if (code.at(index) !== '(') return null
  const { name, from } = code.calleeOf(index)
  const to = index + code.tokens[index]!.span + 1
  const toConsole = /^fmt\.Fprint\w*\(os\.Std/.test(code.source([from, to]))
  return isLogging(name) || isAssertion(name) || toConsole ? [from, to] : null
}

function onlyReports(code: TokenSource, [from, to]: Span): boolean {
  let at = from
  while (at < to) {
    const end = code.endOfStatement(at)
    const call = reportingCall(
      code,
      code.until(at, (index) => code.at(index) === '('),
    )
    if (call?.[0] !== at || end <= at) return false
    at = end + Number(code.at(end) === ';')
  }
  return from < to
}

function exemptAt(code: TokenSource, index: number): Span | null {
  const { tokens, language } = code
  const { text, kind, indent, span } = tokens[index]!
  const next = code.at(index + 1)
  if (text === '(') {
    const inside: Span = [index + 1, index + span]
    const { name } = code.calleeOf(index)
    return (
      reportingCall(code, index) ?? (takesNoBehaviour(name) || /^(make|cast)$/.test(name) ? inside : null)
    )
  }
  if (indent !== null && /^[@#]$/.test(text))
    return [index, index + annotationsLength(tokens.slice(index, index + 500))]
  if (kind === 'string')
    return code.startsStatement(index) && language === 'python' ? [index, index + 1] : null
  if (kind !== 'word') return null
  if (
    /^(import|from|use|package|extern|assert|type)$/.test(text) &&
    code.startsStatement(index) &&
    (text === 'from' || !/^[=.]$/.test(next))
  )
    return [index, code.endOfStatement(index)]
  if (/^(raise|throw)$/.test(text)) return [index + 1, code.endOfStatement(index)]
  if (/^(Literal|Annotated|Optional|Union)$/.test(text) && next === '[')
    return [index, endOfLine(tokens, index + 1)]
  if (/^(if|elif)$/.test(text)) {
    const [condition, body] = [code.conditionOf(index), code.bodyOf(index)]
    const hasElse = [body[1], body[1] + 1].some((at) => /^(else|elif)$/.test(code.at(at)))
    const isForTools = /TYPE_CHECKING|__name__|sys\.(version_info|platform)|cfg!/.test(code.source(condition))
    return isForTools || (!hasElse && onlyReports(code, body)) ? [index, condition[1]] : null
  }
  if (!/^(=|:=|:|\+=)$/.test(next) || !namesNoBehaviour(text) || code.startsStatement(index + 2)) return null
  const to = code.until(index + 2, (at) => /^[,;{]$/.test(code.at(at)) || code.startsStatement(at))
  return tokens
    .slice(index + 2, to)
    .some((token) => token.kind === 'string' || token.kind === 'number' || text === 'TYPE_CHECKING')
    ? [index, to]
    : null
}

/** The indexes of the tokens at which a fault would not be worth a test. */
export function exemptTokens(code: TokenSource): Set<number> {
  const exempt = new Set<number>()
  for (const index of code.tokens.keys()) {
    const [from, to] = (exempt.has(index) ? null : exemptAt(code, index)) ?? [0, 0]
    for (let at = from; at < to; at++) exempt.add(at)
  }
  return exempt
}
