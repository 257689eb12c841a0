import { isCondition, type Node, withoutParentheses, withParentheses } from '../code/syntax.ts'
import { brief, type Context, exchanged, isOnly, type Rewrite, replacing } from './template.ts'

/** Operators that get mistaken for each other, in either direction. The first pair to match counts. */
const confusions: [weight: number, ...operators: string[]][] = [
  [0.3, '<', '<='],
  [0.3, '>', '>='],
  [0, '===', '!=='],
  [0, '==', '!='],
  [0, '&&', '||'],
  [0, '+', '-'],
  [0, '*', '/'],
  [0, '+=', '-='],
  [0, '*=', '/='],
  [-0.7, '<', '<=', '>', '>='],
  [-0.7, '<<', '>>', '>>>'],
  [-0.7, '&', '|', '^'],
  [-0.7, '&=', '|=', '^='],
  [-1, '||', '??'],
  [-1, '||=', '??=', '&&='],
  [-1.5, '===', '=='],
  [-1.5, '!==', '!='],
  [-1.5, '=', '+='],
  [-1.5, '+', '-', '*', '/', '%'],
  [-2, '*', '**', '^'],
  [-2, '&', '&&'],
  [-2, '|', '||'],
  [-2.5, '=', '+=', '-=', '*='],
  [-2.5, '===', '!==', '<', '<=', '>', '>='],
  [-2.5, '==', '!=', '<', '<=', '>', '>='],
]

function alternativesTo(operator: string): Map<string, number> {
  const weights = new Map<string, number>()
  for (const [weight, ...group] of confusions.filter((entry) => entry.includes(operator))) {
    for (const other of group) if (other !== operator && !weights.has(other)) weights.set(other, weight)
  }
  return weights
}

function operatorRange(left: Node, right: Node, operator: string, { syntax }: Context) {
  const gap = syntax.text
    .slice(left.end, right.start)
    .replace(/\/\*[^]*?\*\/|\/\/.*/g, (comment) => ' '.repeat(comment.length))
  const start = left.end + gap.indexOf(operator)
  return { start, end: start + operator.length }
}

const holdsText = (node: Node, context: Context) =>
  node.type === 'TemplateLiteral' ||
  (node.type === 'Literal' && typeof node.value !== 'number') ||
  isOnly(context.kinds(node), 'string', 'empty')

export function* otherOperator(node: Node, context: Context): Iterable<Rewrite> {
  if (
    node.type !== 'BinaryExpression' &&
    node.type !== 'LogicalExpression' &&
    node.type !== 'AssignmentExpression'
  )
    return
  const range = operatorRange(node.left, node.right, node.operator, context)
  const notNumbers = holdsText(node.left, context) || holdsText(node.right, context)
  const gaveNaN = context.kinds(node).has('NaN')
  const testsForNothing = [node.left, node.right].some((side) =>
    /^(null|undefined)$/.test(context.source(side)),
  )
  for (const [text, weight] of alternativesTo(node.operator)) {
    const needsNumbers = /^([-*/%^]|\*\*|[<>])=?$/.test(text) && !/[<>]/.test(node.operator)
    if (notNumbers && needsNumbers) continue
    const clue = gaveNaN ? `${brief(context.source(node))} gives NaN.` : undefined
    const coerces = `${text}=` === node.operator && text.length === 2 && !testsForNothing
    yield { ...replacing(node.operator, text), range, weight: weight + (gaveNaN ? 1.5 : 0), clue, coerces }
  }
  if (node.operator === '=' && node.parent?.type !== 'ParenthesizedExpression' && isCondition(node)) {
    yield {
      ...replacing('=', '==='),
      range,
      weight: 2,
      clue: 'The condition assigns where it seems meant to compare.',
    }
  }
}

export function* otherStep(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type !== 'UpdateExpression') return
  const [old, name] = [context.source(node), context.source(node.argument)]
  const written = (operator: string, prefix: boolean) =>
    replacing(old, prefix ? operator + name : name + operator)
  yield { ...written(node.operator === '++' ? '--' : '++', node.prefix), weight: 0 }
  if (!/^(Expression|For)Statement$/.test(node.parent?.type ?? ''))
    yield { ...written(node.operator, !node.prefix), weight: -1 }
}

function negationWeight(node: Node, context: Context): number | null {
  if (node.parent?.type === 'ParenthesizedExpression') return null
  const inner = withoutParentheses(node)
  const simple = /^(Identifier|MemberExpression|CallExpression|ChainExpression|AwaitExpression)$/.test(
    inner.type,
  )
  if (node !== inner && !simple) {
    // Parentheses that do nothing are what a lost `!` leaves behind.
    const groupsOperands = inner.type === 'LogicalExpression' && node.parent?.type === 'LogicalExpression'
    if (isCondition(node) || isOnly(context.kinds(inner), 'true', 'false')) return groupsOperands ? -1 : 1
    return inner.type === 'LogicalExpression' ? -2 : null
  }
  if (node.type === 'UnaryExpression' && node.operator === '!') return isCondition(node) ? null : -1
  if (!simple || node.parent?.type === 'UnaryExpression' || node.parent?.type === 'ExpressionStatement')
    return null
  if (isCondition(node)) return -0.3
  if (isOnly(context.kinds(inner), 'true', 'false') || node.parent?.type === 'LogicalExpression') return -1
  return node.parent?.type === 'ReturnStatement' ? -2.5 : null
}

export function* negation(node: Node, context: Context): Iterable<Rewrite> {
  const text = context.source(node)
  if (node.type === 'UnaryExpression' && ['!', '-', '~'].includes(node.operator)) {
    yield {
      text: context.source(node.argument),
      weight: node.operator === '!' ? 0 : -1,
      action: `Drop the ${node.operator} from ${brief(text)}`,
    }
  }
  const weight = negationWeight(node, context)
  if (weight !== null) yield { text: `!${text}`, weight, action: `Negate ${brief(text)}` }
  const isWholeTest = node.parent && 'test' in node.parent && node.parent.test === node
  const hasNoOpposite =
    node.type === 'LogicalExpression' || (node.type === 'BinaryExpression' && node.operator.startsWith('in'))
  if (hasNoOpposite && withParentheses(node) === node && (isWholeTest || node.type === 'BinaryExpression')) {
    yield { text: `!(${text})`, weight: -1.5, action: `Negate ${brief(text)}` }
  }
}

export function* swappedOperands(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type === 'ConditionalExpression')
    yield { ...exchanged(node.consequent, node.alternate, context), weight: -1.5 }
  if (node.type === 'BinaryExpression' && node.left.type !== 'BinaryExpression') {
    const orderMatters = ['-', '/', '%', '**', 'in', 'instanceof'].includes(node.operator)
    if (orderMatters || (node.operator === '+' && holdsText(node, context))) {
      yield { ...exchanged(node.left, node.right, context), weight: -1.5 }
    }
  }
}
