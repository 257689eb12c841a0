// The values that code holds, in whatever syntax, and what is done with each.
import { isClosing, isOpening } from '../../languages/blocks.ts'
import { literalOf } from '../../languages/literals.ts'
import { contentOf, type Token } from '../../languages/tokens.ts'

export interface Value {
  /** A pattern or a template stands for its fixed parts. */
  literal: string
  at: number
  /** The brackets around it, innermost first. */
  brackets: number[]
  /** The names of the calls that it is an argument of, innermost first. */
  calls: string[]
  /** The tokens on either side of it, or of the collection that it is in. */
  lead: string
  trail: string
}

/** The values at which honest code has a special case too. */
export const isBoundary = (literal: string) => /^(#[012]|true|false|null|"[^]?|"\W{2,3}|"\s+)$/.test(literal)

/** Words that programs treat apart. */
export const isReserved =
  /^"(constructor|prototype|__\w+|localhost|true|false|yes|no|on|off|null|none|nan|undefined|default|auto|all|-.*|.*:\/*)$/i

export const isNumber = (literal: string) => literal.startsWith('#')

/** Its words and runs of digits, in lower case. */
export const atomsOf = (text: string): string[] =>
  text.match(/\p{Lu}?\p{Ll}+|\p{L}\p{Lu}*(?!\p{Ll})|\d+/gu)?.map((atom) => atom.toLowerCase()) ?? []

function fixedPartsOf(token: Token): string {
  const parts = token.text.startsWith('/')
    ? token.text.replace(/^\/|\/\w*$|\\[a-z]|(?<!\\)(\[[^\]]*\]|\{[\d,]+\}|\(\?(<\w+>)?)/gi, ' ')
    : contentOf(token).replace(/\$?\{[^]*?\}/g, ' ')
  return `"${parts.replace(/[\\^$]/g, '').trim()}`
}

const keyword = /^(if|elif|while|return|in|and|or|not|assert|else|case|switch)$/

export function valuesIn(tokens: readonly Token[]): Value[] {
  const calleeOf = (bracket: number) =>
    tokens[bracket]!.text === '(' &&
    tokens[bracket - 1]?.kind === 'word' &&
    !keyword.test(tokens[bracket - 1]!.text)
      ? [tokens[bracket - 1]!.text]
      : []
  const holdsData = (bracket: number) =>
    calleeOf(bracket).length === 0 &&
    !/^(if|\)|else|try)$/.test(tokens[bracket - 1]?.text ?? '') &&
    tokens
      .slice(bracket, bracket + Math.min(40, tokens[bracket]!.span))
      .every(({ text }) => !/^(=+|if|return)$/.test(text))
  const open: number[] = []
  return tokens.flatMap((token, at) => {
    if (isOpening(token)) open.unshift(at)
    else if (isClosing(token)) open.shift()
    if (token.kind !== 'string' && token.kind !== 'number') return []
    let from = at
    for (const bracket of open) {
      if (!holdsData(bracket)) break
      from = bracket
    }
    return {
      literal: literalOf(token) ?? fixedPartsOf(token),
      at,
      brackets: [...open],
      calls: open.flatMap(calleeOf),
      lead: tokens[from - (tokens[from - 1]?.text === '-' ? 2 : 1)]?.text ?? '',
      trail: tokens[from + tokens[from]!.span + 1]?.text ?? '',
    }
  })
}
