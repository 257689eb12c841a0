// The places where code picks out particular values: conditions, switches and tables.
import {
  blockAt,
  indentedBlock,
  isClosing,
  isOpening,
  openingOf,
  past,
  type Range,
  scan,
  scanBack,
} from '../../languages/blocks.ts'
import { constantIn, literalOf } from '../../languages/literals.ts'
import { normalised, type Language, type Token } from '../../languages/tokens.ts'

interface Key {
  literal: string
  /** What is compared with it, as written. */
  subject: string
}

export interface SpecialCase {
  at: number
  keys: Key[]
  /** The literals of what it then gives, or null if that is computed. */
  answer: string[] | null
  /** For an entry of a table: the index of the table's bracket. */
  table?: number
}

const equals = /^([=!]==?|is|in)$/
const matches =
  /^(equals?|includes|has|contains|startswith|endswith|hasprefix|hassuffix|test|(deep|is)(deep)?(strict)?equal)$/i
const joins = /^(&&|\|\||and|or|not|if|elif|return|[?:,;=]|=>)$/
const textOf = (tokens: readonly Token[]) => normalised(tokens).join('')

/** The literals that a condition compares something with. `named` has the constants that stand for one. */
function keysIn(tokens: readonly Token[], { from, to }: Range, named: Map<string, string[]>): Key[] {
  const valueOf = (part: Token[]) => (part.length === 1 && named.get(part[0]!.text)) || constantIn(part)
  const keys: Key[] = []
  for (let at = from; at < to; at++) {
    const { text } = tokens[at]!
    const isCall = matches.test(text) && tokens[at + 1]?.text === '('
    if (!isCall && !equals.test(text)) continue
    const start = Math.max(
      from,
      scanBack(tokens, at, (token) => joins.test(token.text)),
    )
    const end = isCall
      ? past(tokens, at + 1) - 1
      : Math.min(
          to,
          scan(
            tokens,
            at + 1,
            (token, index) =>
              joins.test(token.text) || token.text === 'else' || (index > at + 1 && token.text === '{'),
          ),
        )
    const comma = isCall ? scan(tokens, at + 2, (token) => token.text === ',') : end
    const sides =
      isCall && comma < end
        ? [tokens.slice(at + 2, comma), tokens.slice(comma + 1, end)]
        : [tokens.slice(start, at - Number(isCall)), tokens.slice(at + 1 + Number(isCall), end)]
    const values = sides.map(valueOf)
    const subject = textOf(sides[values[1] ? 0 : 1]!)
    if (!subject.startsWith('typeof'))
      keys.push(...(values[1] ?? values[0] ?? []).map((literal) => ({ literal, subject })))
  }
  return keys
}

/** What the first statement of a branch returns or assigns. */
function answerIn(
  tokens: readonly Token[],
  { from, to }: Range,
  named: Map<string, string[]>,
): string[] | null {
  const statement = tokens.slice(
    from,
    Math.min(
      to,
      scan(tokens, from + 1, ({ text, indent }) => text === ';' || indent !== null),
    ),
  )
  const value = statement.slice(statement.findIndex(({ text }) => /^(return|=|yield)$/.test(text)) + 1)
  return (value.length === 1 && named.get(value[0]!.text)) || constantIn(value)
}

const startsExpression =
  (tokens: readonly Token[]) =>
  ({ text }: Token, at: number) =>
    /^(return|else|[?:,;=]|=>)$/.test(text) ||
    (tokens[at + 1]!.indent !== null &&
      tokens[at + 1]!.kind === 'word' &&
      tokens[at + 1]!.text !== 'if' &&
      !joins.test(text))

/** The condition that starts or ends at this token, and the branch that it guards. */
function branchAt(tokens: readonly Token[], at: number, language: Language): [Range, Range] | null {
  const { text, indent } = tokens[at]!
  if (text === '?' && (language === 'javascript' || language === 'jvm')) {
    const from = scanBack(tokens, at, startsExpression(tokens))
    return [
      { from, to: at },
      { from: at + 1, to: scan(tokens, at + 1, (token) => token.text === ':') },
    ]
  }
  if (text !== 'if' && text !== 'elif') return null
  if (language === 'python') {
    const to = scan(tokens, at + 1, (token) => token.text === ':' || token.text === 'else')
    const isStatement = indent !== null && tokens[to]?.text === ':'
    return [
      { from: at + 1, to },
      isStatement
        ? indentedBlock(tokens, at)
        : { from: scanBack(tokens, at, startsExpression(tokens)), to: at },
    ]
  }
  const to =
    language === 'go' || language === 'rust'
      ? scan(tokens, at + 1, (token) => token.text === '{')
      : past(tokens, at + 1)
  return [{ from: at + 1, to }, blockAt(tokens, to)]
}

function labelAt(tokens: readonly Token[], at: number, named: Map<string, string[]>): SpecialCase | null {
  if (tokens[at]!.text !== 'case') return null
  const colon = scan(tokens, at + 1, ({ text }) => text === ':' || text === '->')
  const literals = constantIn(tokens.slice(at + 1, colon))
  const keys =
    literals?.map((literal) => ({ literal, subject: 'case' })) ??
    keysIn(tokens, { from: at + 1, to: colon }, named)
  return { at, keys, answer: answerIn(tokens, blockAt(tokens, colon + 1), named) }
}

/** `key: value` in braces, or `[key, value]` in a list of pairs. */
function entriesAt(tokens: readonly Token[], table: number, language: Language): SpecialCase[] {
  const entries: SpecialCase[] = []
  const holdsPairs = tokens[table]!.text === '[' && tokens[table - 2]?.text === 'Map'
  if (tokens[table]!.text !== '{' && !holdsPairs) return []
  for (let at = table + 1; !isClosing(tokens[at]) && at < past(tokens, table);) {
    const end = scan(tokens, at, ({ text }) => text === ',')
    const [from, to] = holdsPairs ? [at + 1, end - 1] : [at, end]
    const divide = scan(tokens, from, ({ text }) => text === (holdsPairs ? ',' : ':'))
    const key = tokens.slice(from, divide)
    const isName = language === 'javascript' && key.length === 1 && key[0]!.kind === 'word'
    const [literals, answer] = [
      isName ? [`"${key[0]!.text}`] : constantIn(key),
      constantIn(tokens.slice(divide + 1, to)),
    ]
    if (divide >= to || !literals || !answer) return []
    entries.push({ at, keys: literals.map((literal) => ({ literal, subject: 'table' })), answer, table })
    at = end + 1
  }
  return entries
}

/** The name that a table is assigned to, or null if it is used where it stands. */
export function nameOfTable(tokens: readonly Token[], table: number): string | null {
  let at = table
  while (at > 0 && !/^:?=$/.test(tokens[at]!.text) && tokens[at]!.indent === null)
    at = isClosing(tokens[at]) ? openingOf(tokens, at) : at - 1
  if (!/^:?=$/.test(tokens[at]!.text)) return null
  while (at > 0 && tokens[at]!.indent === null) at--
  return (
    tokens.slice(at, table).find(({ text }) => !/^(export|const|let|var|static)$/.test(text))?.text ?? null
  )
}

function constantsIn(tokens: readonly Token[]): Map<string, string[]> {
  const assignments = tokens.flatMap(({ kind, text }, at): [string, string[] | null][] => {
    if (kind !== 'word' || !/^([:+*/-]?=|\+\+|--)$/.test(tokens[at + 1]?.text ?? '')) return []
    const end = past(tokens, at + 2)
    const isWhole =
      /^:?=$/.test(tokens[at + 1]!.text) &&
      !isOpening(tokens[at - 1]) &&
      tokens[at - 1]?.text !== ',' &&
      (tokens[end]?.indent !== null || tokens[end].text === ';')
    return [[text, isWhole && tokens[at + 2]?.text !== '{' ? constantIn(tokens.slice(at + 2, end)) : null]]
  })
  const once = [...Map.groupBy(assignments, ([name]) => name).values()]
    .filter((all) => all.length === 1)
    .flat()
  return new Map(once.flatMap(([name, value]) => (value?.length ? [[name, value] as const] : [])))
}

export function specialCasesIn(tokens: readonly Token[], language: Language): SpecialCase[] {
  const named = constantsIn(tokens)
  return tokens
    .flatMap((token, at): SpecialCase[] => {
      const branch = branchAt(tokens, at, language)
      if (branch)
        return [
          {
            at: branch[0].from,
            keys: keysIn(tokens, branch[0], named),
            answer: answerIn(tokens, branch[1], named),
          },
        ]
      if (token.text === 'return') {
        // `return a === 7 || …` picks a value out too.
        const { to } = blockAt(tokens, at + 1)
        const first = scan(tokens, at + 1, ({ text }) => /^(\|\||or|\?|if)$/.test(text))
        const hasRest = first < to && /^(\|\||or)$/.test(tokens[first]!.text)
        return hasRest ? [{ at, keys: keysIn(tokens, { from: at + 1, to }, named), answer: null }] : []
      }
      if (language === 'rust' && token.text === '=>' && literalOf(tokens[at - 1]))
        return [
          {
            at,
            keys: [{ literal: literalOf(tokens[at - 1])!, subject: 'case' }],
            answer: answerIn(tokens, blockAt(tokens, at + 1), named),
          },
        ]
      const label = labelAt(tokens, at, named)
      return label ? [label] : entriesAt(tokens, at, language)
    })
    .filter(({ keys }) => keys.length > 0)
}
