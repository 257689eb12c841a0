import { comparedWith, isCall, type Node, propertyName, stringOf, withParentheses } from '../code/syntax.ts'
import { isNearMiss } from './spelling.ts'
import { brief, type Context, isOnly, type Rewrite, replacing } from './template.ts'

const typeNames = ['string', 'number', 'boolean', 'object', 'function', 'undefined', 'symbol', 'bigint']

/** The literal is all that an expression adds or takes away. */
const isOffset = (node: Node) =>
  node.parent?.type === 'BinaryExpression' &&
  node.parent.right === node &&
  ['+', '-'].includes(node.parent.operator)

function* otherNumber(node: Node, value: number, old: string): Iterable<Rewrite> {
  const signed = node.parent?.type === 'UnaryExpression' && node.parent.operator === '-'
  const options: [number, number][] = [
    [value - 1, value === 0 ? -0.7 : 0],
    [value + 1, 0],
    [0, -1.5],
    [1, -1.5],
    [value - 2, -2.5],
    [value + 2, -2.5],
    [signed ? value : -value, -1.5],
    [value * 10, value >= 10 ? -1.5 : -4],
    [value / 10, value >= 10 ? -1.5 : -4],
  ]
  for (const [number, weight] of options) {
    const pointless = number === value || (isOffset(node) && number <= 0) || (signed && number < 0)
    if (pointless || (Number.isInteger(value) && !Number.isInteger(number))) continue
    const hex = /^0x/i.test(old) && number >= 0 ? number.toString(16) : null
    const digits = hex && (/[a-f]/.test(old) ? hex : hex.toUpperCase())
    yield { ...replacing(old, digits ? `0x${digits}` : String(Number(number.toPrecision(15)))), weight }
  }
}

function* otherString(node: Node, value: string, context: Context): Iterable<Rewrite> {
  const old = context.source(node)
  const { strings, stringsOf, properties } = context.idioms
  const quoted = (text: string) => replacing(old, `${old[0]}${text}${old[0]}`)
  const plain = (text: string) => text !== value && !/["'\\\p{Cc}]/u.test(text)
  const other = comparedWith(node)
  const isTypeof = other?.type === 'UnaryExpression' && other.operator === 'typeof'
  const lonely = strings.get(value) === 1 && !properties.has(value) && !typeNames.includes(value)
  for (const text of new Set([...strings.keys(), ...properties.keys(), ...typeNames])) {
    if (!plain(text) || !isNearMiss(value, text)) continue
    yield {
      ...quoted(text),
      weight: lonely ? 1.5 : -2,
      clue: lonely ? `The source has ${old} nowhere else.` : undefined,
    }
  }
  const siblings = isTypeof ? typeNames : other ? (stringsOf.get(context.source(other)) ?? []) : []
  for (const text of siblings) if (plain(text)) yield { ...quoted(text), weight: -2 }
}

export function* otherConstant(node: Node, context: Context): Iterable<Rewrite> {
  const isKey = node.parent && 'key' in node.parent && node.parent.key === node
  if (isKey || node.parent?.type.endsWith('Declaration')) return
  if (node.type === 'Identifier' && node.name === 'undefined')
    yield { ...replacing('undefined', 'null'), weight: -1.5 }
  if (node.type !== 'Literal') return
  const old = context.source(node)
  const text = stringOf(node)
  if (typeof node.value === 'number') yield* otherNumber(node, node.value, old)
  else if (typeof node.value === 'boolean') yield { ...replacing(old, String(!node.value)), weight: 0 }
  else if (old === 'null') yield { ...replacing(old, 'undefined'), weight: -1.5 }
  else if (text !== null) yield* otherString(node, text, context)
}

export function* regexFlags(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type !== 'Literal' || !('regex' in node)) return
  const { pattern, flags } = node.regex
  for (const flag of ['g', 'i', 'm']) {
    const has = flags.includes(flag)
    const text = `/${pattern}/${has ? flags.replace(flag, '') : flags + flag}`
    yield {
      text,
      weight: -1.5,
      action: `${has ? 'Drop' : 'Add'} the ${flag} flag ${has ? 'from' : 'to'} ${brief(context.source(node))}`,
    }
  }
}

export function* offByOne(node: Node, context: Context): Iterable<Rewrite> {
  const old = () => context.source(node)
  if (
    node.type === 'BinaryExpression' &&
    isOffset(node.right) &&
    node.right.type === 'Literal' &&
    node.right.value === 1
  ) {
    yield { ...replacing(old(), context.source(node.left)), weight: -0.8 }
    return
  }
  const isLength = propertyName(node) === 'length'
  const { parent } = withParentheses(node)
  if (!parent || (node.type === 'BinaryExpression' && isOffset(node.right) && node.right.type === 'Literal'))
    return
  if (!(isLength || isOnly(context.kinds(node), 'number', 'zero'))) return
  const isIndex =
    (parent.type === 'MemberExpression' && parent.property === node) ||
    (isCall(parent) && parent.callee !== node)
  const isCompared =
    parent.type === 'BinaryExpression' && /^[<>=!]=*$/.test(parent.operator) && !/<<|>>/.test(parent.operator)
  const isResult =
    /^(ReturnStatement|VariableDeclarator|AssignmentExpression)$/.test(parent.type) &&
    !('left' in parent && parent.left === node)
  if (!isIndex && !isCompared && !isResult) return
  for (const sign of ['-', '+']) {
    const weight = (isLength && sign === '-' ? -0.8 : -2) - (isIndex ? 0 : 0.7)
    yield { ...replacing(old(), `${old()} ${sign} 1`), weight }
  }
}
