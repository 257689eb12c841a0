// Literal values, in one spelling whatever the language: `#7`, `"text`, and `true`, `false` or `null`.
import { contentOf, type Token } from './tokens.ts'

const named: Record<string, string> = {
  true: 'true',
  True: 'true',
  false: 'false',
  False: 'false',
  null: 'null',
  None: 'null',
  nil: 'null',
  undefined: 'null',
  NaN: 'null',
}

const ofNumber = (text: string) =>
  `#${Number(text.replaceAll('_', '').replace(/(?<=^[\d.]+)([nlfd]|[iuf]\d+)$/i, ''))}`

const escape = /\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|([^]))/g
/** A backslash itself is left out, since raw and plain strings differ in them. */
const escaped: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\\': '' }

function ofString(content: string): string {
  const plain = content.replace(escape, (_, long?: string, wide?: string, short?: string, other = '') => {
    const code = long ?? wide ?? short
    return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (escaped[other] ?? other)
  })
  return `"${plain}`
}

/** A pattern that matches one text and no other stands for that text. Signs are not read. */
export function literalOf(token: Token | undefined): string | null {
  if (token?.kind === 'number') return ofNumber(token.text)
  if (token?.kind === 'word') return Object.hasOwn(named, token.text) ? named[token.text]! : null
  if (token?.kind !== 'string' || /^`[^]*\$\{|^r?f/i.test(token.text)) return null
  if (!token.text.startsWith('/')) return ofString(contentOf(token))
  const exact = /^\/\^((?:\\\W|[^\\.*+?[\]()|{}])+)\$\/\w*$/.exec(token.text)?.[1]
  return exact === undefined ? null : ofString(exact)
}

const punctuation = /^([()[\]{},:;-]|new|Date|Decimal|Some|Ok|as|const)$/

/** The literals of an expression that is made of nothing else, or null. */
export function constantIn(tokens: readonly Token[]): string[] | null {
  const isPart = (token: Token, at: number) =>
    literalOf(token) !== null ||
    punctuation.test(token.text) ||
    (token.kind === 'word' && tokens[at + 1]?.text === ':')
  return tokens.length > 0 && tokens.every(isPart) ? tokens.flatMap((token) => literalOf(token) ?? []) : null
}

const inAnyText =
  /"""([^]*?)"""|'''([^]*?)'''|"((?:\\.|[^"\\\n])*)"|(?<![a-z]{3})'((?:\\.|[^'\\\n])*)'|`([^`]{0,2000})`|(?<![\w.])(\d\w*(?:\.\d+)?)/g

/** The strings and numbers in code, data or a message, each with its offset. */
export const literalsInText = (text: string): { literal: string; offset: number }[] =>
  [...text.matchAll(inAnyText)].map((match) => ({
    literal: match[6]
      ? ofNumber(match[6])
      : ofString(match.slice(1).find((part) => part !== undefined) ?? ''),
    offset: match.index,
  }))

/** A long text is not cut short, since half a secret would get past the masker. */
export function showLiteral(literal: string): string {
  if (!literal.startsWith('"')) return literal.replace('#', '')
  return literal.length > 60 ? 'a long text' : JSON.stringify(literal.slice(1))
}
