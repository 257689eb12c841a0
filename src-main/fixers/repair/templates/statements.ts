import {
  functionAround,
  isBareBody,
  isCall,
  type Node,
  propertyName,
  statementsIn,
  withoutParentheses,
} from '../code/syntax.ts'
import { statementKey } from './idioms.ts'
import { brief, canMove, type Context, fitted, lineBreakAt, type Rewrite, replacing } from './template.ts'

const returnsCopy =
  /^(slice|concat|map|filter|replace(All)?|trim\w*|to(Lower|Upper)Case|substr(ing)?|pad(Start|End)|toSorted|flat)$/

const isLastOfBlock = (statement: Node) =>
  isBareBody(statement) || statementsIn(statement.parent).at(-1) === statement
const before = ({ start }: Node) => ({ start, end: start })
const after = ({ end }: Node) => ({ start: end, end })

function returnWeight(expression: Node, home: Node, context: Context): number {
  if (/^(Assignment|Update)Expression$/.test(expression.type)) return -2.5
  if (!isCall(expression) && expression.type !== 'AwaitExpression') return 2.5
  const gaveValue = [...context.kinds(expression)].some((kind) => kind !== 'undefined')
  const returnsElsewhere = /\breturn [^;\r\n}]/.test(context.source(home))
  return -1.5 + (gaveValue ? 1.2 : 0) + (returnsElsewhere ? 1 : 0)
}

export function* missingReturn(node: Node, context: Context): Iterable<Rewrite> {
  const home = node.type.endsWith('Statement') ? functionAround(node) : undefined
  if (!home || !isLastOfBlock(node)) return
  // Without its `return`, an object literal reads as a block.
  const isLoneBlock = node.type === 'BlockStatement' && node.parent?.type === 'BlockStatement'
  if (node.type !== 'ExpressionStatement' && !isLoneBlock) return
  const value = node.type === 'ExpressionStatement' ? node.expression : node
  const weight = returnWeight(withoutParentheses(value), home, context)
  const clue = weight > 0 ? 'Its value is worked out and then dropped.' : undefined
  yield {
    range: before(node),
    text: 'return ',
    weight,
    action: `Return ${brief(context.source(value))}`,
    clue,
  }
}

export function* droppedValue(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type !== 'ExpressionStatement' || !isCall(node.expression)) return
  const { callee } = node.expression
  if (node.expression.type === 'NewExpression' && context.source(callee).endsWith('Error')) {
    yield {
      range: before(node),
      text: 'throw ',
      weight: 3,
      action: `Throw the ${context.source(callee)}`,
      clue: 'The error is made and never thrown.',
    }
  }
  const method = propertyName(callee) ?? ''
  if (callee.type === 'MemberExpression' && returnsCopy.test(method) && !isCall(callee.object)) {
    const clue = `${method} returns a copy, which is dropped.`
    yield {
      range: before(node),
      text: `${context.source(callee.object)} = `,
      weight: 2,
      action: `Keep the result of ${method}`,
      clue,
    }
  }
}

export function* missingAwait(node: Node, context: Context): Iterable<Rewrite> {
  const home = functionAround(node)
  const seen = context.kinds(node).has('promise')
  if (!seen && !(context.blind && home?.async && node.type === 'CallExpression')) return
  if (
    !home ||
    node.parent?.type === 'AwaitExpression' ||
    /^(then|catch|finally)$/.test((node.parent && propertyName(node.parent)) ?? '')
  )
    return
  const old = context.source(node)
  const inChain = node.parent?.type === 'MemberExpression' && node.parent.object === node
  const text = inChain ? fitted(node, 'await', `await ${old}`) : `await ${old}`
  // Awaiting a promise where it is made also serves its other uses.
  const weight = (seen ? 0.5 : -1.5) + (isCall(node) ? 1 : 0)
  const about = { action: `Await ${brief(old)}`, clue: seen ? `${brief(old)} is a promise.` : undefined }
  if (home.async) {
    yield { ...about, text, weight }
    return
  }
  const { parent } = home
  const isMethod = parent?.type === 'MethodDefinition' || (parent?.type === 'Property' && parent.method)
  const start = isMethod ? parent.key.start - Number(parent.computed) : home.start
  const head = context.syntax.text.slice(start, node.start)
  yield { ...about, range: { start, end: node.end }, text: `async ${head}${text}`, weight: weight - 2.5 }
}

export function* otherJump(node: Node, context: Context): Iterable<Rewrite> {
  const { semicolon } = context.idioms
  if (node.type === 'BreakStatement' || node.type === 'ContinueStatement') {
    const [old, other] = node.type === 'BreakStatement' ? ['break', 'continue'] : ['continue', 'break']
    yield { ...replacing(old, other), range: { start: node.start, end: node.start + old.length }, weight: -1 }
  }
  if (node.type !== 'ExpressionStatement' || isBareBody(node) || !isLastOfBlock(node)) return
  const adding = (jump: string) => ({
    range: after(node),
    text: lineBreakAt(context.syntax, node) + jump + semicolon,
    action: `Add a ${jump} after ${brief(context.source(node.expression))}`,
  })
  const owner = node.parent?.parent
  if (node.parent?.type === 'SwitchCase' || owner?.type === 'SwitchCase') {
    yield { ...adding('break'), weight: 0.5, clue: 'The case falls through to the next.' }
  } else if (owner?.type === 'IfStatement' && functionAround(node)) {
    for (const jump of ['return', 'break', 'continue']) yield { ...adding(jump), weight: -2 }
  }
}

/** A statement that a sibling code path has at this point, and this one lacks. */
export function* missingStatement(node: Node, context: Context): Iterable<Rewrite> {
  const block = statementsIn(node.parent)
  if (!block.includes(node)) return
  const { syntax, idioms } = context
  const key = statementKey(syntax, node)
  const present = new Set(block.map((statement) => context.source(statement)))
  const lineBreak = lineBreakAt(syntax, node)
  for (const table of [idioms.following, idioms.preceding]) {
    for (const donor of table.get(key) ?? []) {
      const text = context.source(donor)
      if (present.has(text) || !canMove(donor, node, context)) continue
      const place =
        table === idioms.following
          ? { range: after(node), text: lineBreak + text }
          : { range: before(node), text: text + lineBreak }
      yield {
        ...place,
        weight: -2,
        action: `Add ${brief(text.replace(/;$/, ''))}`,
        clue: 'Similar code in this file has that statement at this point.',
      }
    }
  }
}
