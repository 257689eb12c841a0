// A file's code without its comments, documentation, types and formatting, for the languages that have no parser here.
import { endOfLine } from './statements.ts'
import { splitTests } from './test-cases/embedded.ts'
import { type Language, languageOf, plainText, type Token, tokensOf } from './tokens.ts'

/** The least piece of code. Two texts with the same atoms do the same. */
export interface Atom {
  text: string
  line: number
  /** A mark only gives the others their shape. An import does nothing by being gone. */
  role: 'code' | 'import' | 'mark'
}

/** The index just past the tokens from `at` on that are only for the compiler or the reader, or `at`. */
type Eraser = (tokens: Token[], at: number) => number

function until(tokens: Token[], from: number, isEnd: (token: Token) => boolean): number {
  let at = from
  while (at < tokens.length && !isEnd(tokens[at]!)) at += tokens[at]!.span + 1
  return at
}

/** Just past the next `;` or `{…}`. */
function endOfItem(tokens: Token[], from: number): number {
  const at = until(tokens, from, ({ text }) => text === ';' || text === '{')
  return at + (tokens[at]?.span ?? 0) + 1
}

const pythonBlockEnd = (tokens: Token[], at: number) =>
  until(tokens, at + 1, ({ indent }) => indent !== null && indent <= (tokens[at]!.indent ?? 0))

const erasers: Record<Exclude<Language, 'javascript'>, Eraser> = {
  python(tokens, at) {
    const token = tokens[at]!
    if (token.text === '->') return until(tokens, at, ({ text }) => text === ':')
    if (token.indent === null) return at
    const end = endOfLine(tokens, at)
    const start = tokens
      .slice(at, Math.min(end, at + 7))
      .map(({ text }) => text)
      .join(' ')
    if (/^if (\w+ \. )?TYPE_CHECKING :/.test(start)) return pythonBlockEnd(tokens, at)
    if (/^@ (\w+ \. )?overload$/.test(start))
      return pythonBlockEnd(
        tokens,
        Math.min(
          until(tokens, at, ({ text }) => text === 'def'),
          tokens.length - 1,
        ),
      )
    const isForTypes =
      /^(from (typing\w*|__future__) import|import typing\b|type \w+ [=[]|\w+ : (\w+ \. )?TypeAlias =|\. \. \.$)/.test(
        start,
      )
    return isForTypes || tokens.slice(at, end).every(({ kind }) => kind === 'string') ? end : at
  },
  go: (tokens, at) =>
    tokens[at]!.indent !== null && /^(package|import|type)$/.test(tokens[at]!.text)
      ? endOfLine(tokens, at)
      : at,
  jvm(tokens, at) {
    const { text, indent } = tokens[at]!
    if (indent === 0 && /^(package|import)$/.test(text)) return endOfLine(tokens, at)
    const isForCompiler = /^(Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface)$/
    if (text !== '@' || !isForCompiler.test(tokens[at + 1]?.text ?? '')) return at
    return at + 2 + (tokens[at + 2]?.text === '(' ? tokens[at + 2]!.span + 1 : 0)
  },
  rust(tokens, at) {
    const { text, indent } = tokens[at]!
    if (text === '#') {
      const opening = at + (tokens[at + 1]?.text === '!' ? 2 : 1)
      return tokens[opening]?.text === '[' ? opening + tokens[opening]!.span + 1 : at
    }
    if (indent === null) return at
    const keyword =
      text !== 'pub' ? at : at + 1 + (tokens[at + 1]?.text === '(' ? tokens[at + 1]!.span + 1 : 0)
    const word = tokens[keyword]?.text ?? ''
    const isDeclared =
      word === 'mod' ? tokens[keyword + 2]?.text === ';' : /^(use|type|struct|enum)$/.test(word)
    return isDeclared || (word === 'extern' && tokens[keyword + 1]?.text === 'crate')
      ? endOfItem(tokens, at)
      : at
  },
}

const opens = (token: Token | undefined) => token?.kind === 'mark' && '([{'.includes(token.text)
const closes = (token: Token | undefined) => token?.kind === 'mark' && ')]}'.includes(token.text)

/** The end of a Python annotation that starts at this colon, or `at`. `opener` is the bracket that it is in. */
function annotationEnd(tokens: Token[], at: number, opener: number | undefined, statement: number): number {
  if (tokens[at]!.text !== ':') return at
  if (opener !== undefined) {
    const isParameter = tokens[opener - 2]?.text === 'def' && /^[(,*]$/.test(tokens[at - 2]?.text ?? '')
    return isParameter ? until(tokens, at, (token) => /^[,=]$/.test(token.text) || closes(token)) : at
  }
  const target = tokens.slice(statement, at).map(({ text }) => text)
  if (!/^(?!(else|try|finally|except|lambda)$)\w+( \. \w+)*$/.test(target.join(' '))) return at
  return until(tokens, at, ({ text, indent }) => text === '=' || indent !== null)
}

/** A formatter's, unless it is what makes a tuple of one. */
function isTrailingComma(tokens: Token[], at: number, opener: number | undefined): boolean {
  if (tokens[at]!.text !== ',' || opener === undefined || !closes(tokens[at + 1])) return false
  const before = tokens[opener - 1]
  const isCall = before?.kind === 'word' && !/^(return|in|yield|and|or)$/.test(before.text)
  return tokens[opener]!.text !== '(' || isCall || until(tokens, opener + 1, ({ text }) => text === ',') < at
}

/** null when the language is not known, or its brackets do not match. */
export function tokenAtoms(path: string, text: string): Atom[] | null {
  const language = languageOf(path)
  const tokens = tokensOf(path, text.replace(/^\uFEFF/, ''))
  if (!tokens || !language || language === 'javascript') return null
  if (path.endsWith('.pyi')) return []
  const testLines = splitTests(path, text).inPlace.split('\n')
  const isPython = language === 'python'
  const atoms: Atom[] = []
  const [openers, margins] = [[] as number[], [] as number[]]
  let statement = 0
  for (let at = 0; at < tokens.length;) {
    const token = tokens[at]!
    const opener = openers.at(-1)
    const startsStatement = isPython && opener === undefined && token.indent !== null
    if (startsStatement) statement = at
    const annotated = isPython ? annotationEnd(tokens, at, opener, statement) : at
    const end = Math.max(annotated, isPython && opener !== undefined ? at : erasers[language](tokens, at))
    if (end > at) {
      // `name: int` alone assigns nothing.
      if (annotated > at && opener === undefined && tokens[end]?.text !== '=')
        atoms.splice(statement - at - 1)
      at = end
      continue
    }
    if (startsStatement) {
      while ((margins.at(-1) ?? -1) >= token.indent!) margins.pop()
      atoms.push({ text: `depth ${margins.push(token.indent!)}`, line: token.line, role: 'mark' })
    }
    const isLayout = token.text === ';' || isTrailingComma(tokens, at, opener)
    if (opens(token)) openers.push(at)
    if (closes(token)) openers.pop()
    at++
    if (isLayout || testLines[token.line - 1]?.trim()) continue
    const isMark =
      token.kind === 'mark' ? /^[()[\]{},:]$/.test(token.text) : /^(else|finally)$/.test(token.text)
    const role = isMark
      ? 'mark'
      : isPython && /^(import|from)$/.test(tokens[statement]!.text)
        ? 'import'
        : 'code'
    for (const [index, piece] of plainText(token).split('\n').entries())
      atoms.push({ text: piece, line: token.line + index, role })
  }
  return atoms
}
