import type { ValueKind } from '../code/sighting.ts'
import {
  ancestors,
  contains,
  functionAround,
  isBareBody,
  isCallee,
  isCondition,
  isConditionLeaf,
  isFunction,
  isTarget,
  type Node,
  statementsIn,
} from '../code/syntax.ts'
import {
  brief,
  canMove,
  type Context,
  fitted,
  isNullish,
  lineBreakAt,
  namesIn,
  type Rewrite,
} from './template.ts'

const NEAREST = 30

/** It can be written twice without doing anything twice. */
const isPath = (node: Node): boolean =>
  node.type === 'Identifier' ||
  (node.type === 'MemberExpression' && (node.object.type === 'ThisExpression' || isPath(node.object)))

/** The whole of `a.b.c(d)`, given `a.b`. */
function chainEnd(node: Node): Node {
  const { parent } = node
  return parent && (isCallee(node) || (parent.type === 'MemberExpression' && parent.object === node))
    ? chainEnd(parent)
    : node
}

const statementAround = (node: Node) =>
  ancestors(node).find((above) => statementsIn(above.parent).includes(above) || isBareBody(above))

function* guardedStatement(statement: Node, value: string, context: Context) {
  const text = context.source(statement)
  if (isBareBody(statement)) return
  if (statement.type === 'ExpressionStatement')
    yield { range: statement, text: `if (${value}) ${text}`, weight: -0.5 }
  if (!functionAround(statement)) return
  const inLoop = ancestors(statement)
    .find((above) => isFunction(above) || /^(For|While)/.test(above.type))
    ?.type.endsWith('Statement')
  const range = { start: statement.start, end: statement.start }
  for (const exit of [...(inLoop ? ['continue'] : []), 'return', 'return null', 'return false']) {
    const guard = `if (!${value}) ${exit}${context.idioms.semicolon}${lineBreakAt(context.syntax, statement)}`
    yield { range, text: guard, weight: exit.includes(' ') ? -1.5 : -1 }
  }
}

export function* missingNullGuard(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type !== 'MemberExpression' || node.optional) return
  const kinds = context.kinds(node.object)
  if (kinds.size > 0 ? !isNullish(kinds) : !context.blind) return
  const value = context.source(node.object)
  const missing = kinds.has('null') ? 'null' : 'undefined'
  const about = {
    action: `Guard against a missing ${brief(value)}`,
    clue: kinds.size > 0 ? `${brief(value)} is ${missing} when it is read from.` : undefined,
  }
  const { modern } = context.idioms
  const end = chainEnd(node)
  if (!isTarget(end) && end.type !== 'NewExpression') {
    const gap = { start: node.object.end, end: node.property.start }
    const link = context.syntax.text.slice(gap.start, gap.end)
    yield {
      ...about,
      range: gap,
      text: node.computed ? link.replace('[', '?.[') : link.replace('.', '?.'),
      weight: modern ? 1.5 : -1,
    }
  }
  if (!isPath(node.object)) return
  const statement = statementAround(node)
  const leaf = [end, ...ancestors(end)].find(
    (above) => statement && contains(statement, above) && isConditionLeaf(above),
  )
  for (const guarded of new Set([leaf ?? end, end])) {
    if (isTarget(guarded) || guarded.parent?.type === 'ExpressionStatement') continue
    const weight = (modern ? 0.5 : 1.5) - (leaf && guarded !== leaf ? 1.5 : 0)
    const behind = (test: string) => ({
      ...about,
      range: guarded,
      text: fitted(guarded, '&&', `${test} && ${context.source(guarded)}`),
    })
    yield { ...behind(value), weight }
    yield { ...behind(`${value} !== ${missing}`), weight: weight - 1.5 }
    if (guarded === leaf)
      yield {
        ...about,
        range: leaf,
        text: fitted(leaf, '||', `!${value} || ${context.source(leaf)}`),
        weight: weight - 1.5,
      }
  }
  for (const proposal of statement ? guardedStatement(statement, value, context) : [])
    yield { ...about, ...proposal }
}

export function* missingDefault(node: Node, context: Context): Iterable<Rewrite> {
  const kinds = context.kinds(node)
  if (!isNullish(kinds) || isCondition(node) || node.parent?.type === 'ExpressionStatement') return
  const { modern, quote } = context.idioms
  const empties: [ValueKind, string][] = [
    ['object', '{}'],
    ['array', '[]'],
    ['number', '0'],
    ['string', quote + quote],
  ]
  const operator = modern ? '??' : '||'
  const value = context.source(node)
  for (const [kind, empty] of empties) {
    const text = fitted(node, operator, `${value} ${operator} ${empty}`)
    yield { text, weight: kinds.has(kind) ? -1.5 : -3, action: `Default ${brief(value)} to ${empty}` }
  }
}

/** A condition that lacks a part: a variable that it should check first, or a test that the file makes elsewhere. */
export function* missingCondition(node: Node, context: Context): Iterable<Rewrite> {
  if (!isConditionLeaf(node)) return
  const old = context.source(node)
  const behind = (part: string) => ({
    text: fitted(node, '&&', `${part} && ${old}`),
    action: `Also require ${brief(part)}`,
  })
  const guarded = ancestors(node).find((above) => !isCondition(above)) ?? node
  for (const { name, reads, callable } of context.scopes.visibleAt(node).slice(0, NEAREST)) {
    const usedAfter = reads.filter((read) => read.start >= node.start && contains(guarded, read))
    if (callable || name === old) continue
    const missing = usedAfter.filter((read) => isNullish(context.kinds(read)))
    if (missing.length > 0) {
      const crashes = missing.some((read) => chainEnd(read) !== read)
      yield {
        ...behind(name),
        weight: crashes ? 1 : -0.5,
        clue: `${name} can be missing where it is used.`,
      }
    } else if (reads.length === 0 || usedAfter.length > 0) {
      yield { ...behind(name), weight: reads.length === 0 ? -1 : -2.5 }
    }
  }
  const guardedText = context.source(guarded)
  const donors = [...(context.idioms.conditions.get(context.syntax.path) ?? [])]
    .filter(([text]) => !guardedText.includes(text))
    .sort(([, a], [, b]) => Math.abs(a.start - node.start) - Math.abs(b.start - node.start))
    .slice(0, NEAREST)
  const mentioned = new Set(namesIn(old))
  for (const [text, donor] of donors) {
    // Borrowed text always looks familiar, which the weight allows for.
    if (namesIn(text).some((name) => mentioned.has(name)) && canMove(donor, node, context))
      yield { ...behind(text), weight: -4.5 }
  }
}
