// The places where code takes an error and does not pass it on.
import {
  blockAt,
  indentedBlock,
  openingOf,
  past,
  type Range,
  scan,
  scanBack,
} from '../../languages/blocks.ts'
import type { Language, Token } from '../../languages/tokens.ts'
import type { Splice } from './suspect.ts'

export interface Handler {
  at: number
  /** The kinds of error that it names. None: it takes all. */
  types: string[]
  /** The names that the error goes by inside it. */
  names: string[]
  guarded: Range
  body: Range
  undo: Splice
}

const wordsOf = (tokens: readonly Token[]) =>
  tokens.filter(({ kind }) => kind === 'word').map(({ text }) => text)
const replacing = (tokens: readonly Token[], from: number, to: number, text: string) => ({
  start: tokens[from]!.start,
  end: tokens[to - 1]!.end,
  text,
})

function inPython(tokens: readonly Token[], at: number): Handler | null {
  const { text, indent } = tokens[at]!
  if (text === 'suppress' && tokens[at + 1]?.text === '(') {
    const heading = scanBack(tokens, at, (token) => token.indent !== null) - 1
    if (tokens[heading]?.text !== 'with') return null
    const end = past(tokens, at + 1)
    const types = wordsOf(tokens.slice(at + 1, end))
    return {
      at,
      types,
      names: [],
      guarded: indentedBlock(tokens, heading),
      body: { from: end, to: end },
      undo: replacing(tokens, at + 1, end, '()'),
    }
  }
  if (text !== 'except' || indent === null) return null
  const body = indentedBlock(tokens, at)
  const start = tokens.findLastIndex(
    (token, index) => index < at && token.text === 'try' && token.indent === indent,
  )
  if (start === -1 || body.from >= body.to) return null
  const words = wordsOf(tokens.slice(at + 1, body.from))
  const as = words.includes('as') ? words.indexOf('as') : words.length
  return {
    at,
    types: words.slice(0, as),
    names: words.slice(as + 1),
    guarded: indentedBlock(tokens, start),
    body,
    undo: replacing(tokens, body.from, body.to, 'raise'),
  }
}

/** `promise.catch(…)`, with the function written out or a well-known idle one. */
function onPromise(tokens: readonly Token[], at: number): Handler | null {
  const end = past(tokens, at + 1)
  const opening = scan(tokens, at + 2, ({ text }) => text === '=>' || text === '{')
  const isWritten = opening < end - 1
  if (!isWritten && !/^(noop|ignore|log|warn|debug|error)$/i.test(tokens[end - 2]!.text)) return null
  const from = scanBack(
    tokens,
    at - 1,
    (token, index) =>
      token.text === ';' ||
      (token.kind === 'word' && tokens[index + 1]!.kind === 'word') ||
      /^(=|=>|,)$/.test(token.text) ||
      (tokens[index + 1]!.indent !== null && tokens[index + 1]!.text !== '.'),
  )
  return {
    at,
    types: [],
    names: isWritten ? wordsOf(tokens.slice(at + 2, opening)) : [],
    guarded: { from, to: at - 1 },
    body: isWritten
      ? blockAt(tokens, opening + Number(tokens[opening]!.text === '=>'))
      : { from: end, to: end },
    undo: replacing(tokens, at - 1, end, ''),
  }
}

function inBraces(tokens: readonly Token[], at: number, language: Language): Handler | null {
  if (tokens[at]!.text !== 'catch') return null
  if (tokens[at - 1]?.text === '.') return tokens[at + 1]?.text === '(' ? onPromise(tokens, at) : null
  const opening = tokens[at + 1]?.text === '(' ? past(tokens, at + 1) : at + 1
  if (tokens[opening]?.text !== '{' || tokens[at - 1]?.text !== '}') return null
  const words = wordsOf(tokens.slice(at + 1, opening)).filter((word) => word !== 'final')
  const [body, guarded] = [blockAt(tokens, opening), blockAt(tokens, openingOf(tokens, at - 1))]
  if (language === 'javascript')
    return {
      at,
      types: [],
      names: words.slice(0, 1),
      guarded,
      body,
      undo: replacing(tokens, at, body.to + 1, 'catch (error) { throw error }'),
    }
  const types = words.filter((word) => /^[A-Z]/.test(word))
  // A `throw` would not compile, with the statements after it.
  const undo = replacing(tokens, opening, opening + 1, '{ Integer.parseInt("");')
  return { at, types, names: words.filter((word) => !types.includes(word)), guarded, body, undo }
}

/** `defer func() { recover() }()` guards the rest of its function. */
function inGo(tokens: readonly Token[], at: number): Handler | null {
  if (tokens[at]!.text !== 'defer' || tokens[at + 1]?.text !== 'func' || tokens[at + 4]?.text !== '{')
    return null
  const whole = blockAt(tokens, at + 4)
  const call = tokens.findIndex(
    ({ text }, index) => index >= whole.from && index < whole.to && text === 'recover',
  )
  if (call === -1) return null
  const branch = scan(tokens, call, ({ text }) => text === '{')
  return {
    at,
    types: [],
    names: tokens[call - 1]!.text === ':=' ? [tokens[call - 2]!.text] : [],
    guarded: { from: whole.to + 3, to: scan(tokens, whole.to + 3, () => false) },
    body: branch < whole.to ? blockAt(tokens, branch) : { from: whole.to, to: whole.to },
    undo: replacing(tokens, call, call + 1, 'func() interface{} { return nil }'),
  }
}

export function handlersIn(tokens: readonly Token[], language: Language | null): Handler[] {
  if (language === null || language === 'rust') return []
  const read = language === 'python' ? inPython : language === 'go' ? inGo : inBraces
  return tokens.flatMap((_, at) => read(tokens, at, language) ?? [])
}
