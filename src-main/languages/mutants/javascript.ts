// Faults in JavaScript and TypeScript, found in the syntax tree. Import this only in a worker process.
import { within } from '../javascript/parse.ts'
import type { Node, NodeOf, SyntaxTree } from '../javascript/syntax-tree.ts'
import { isExempt, isNeverLeftOut } from './javascript-exempt.ts'
import type { Fault, MutantKind } from './mutant.ts'
import { arithmetic, boundaries, isProse, meetsAtBoundary, oppositeCalls, tidies } from './vocabulary.ts'

const replaced = (
  kind: MutantKind,
  { start, end }: Pick<Node, 'start' | 'end'>,
  replacement: string,
): Fault => ({
  kind,
  start,
  end,
  replacement,
})

const bare = (node: Node): Node => (node.type === 'ParenthesizedExpression' ? bare(node.expression) : node)
const wrapped = (node: Node): Node =>
  node.parent?.type === 'ParenthesizedExpression' ? wrapped(node.parent) : node

const isComparison = (node: Node) =>
  node.type === 'BinaryExpression' && /^([=!]==?|[<>]=?|in|instanceof)$/.test(node.operator)

const isJunction = (node: Node | null | undefined): node is NodeOf<'LogicalExpression'> =>
  node?.type === 'LogicalExpression' && node.operator !== '??'

function isTruthValue(node: Node): boolean {
  if (isJunction(node)) return isTruthValue(bare(node.right))
  return isComparison(node) || (node.type === 'UnaryExpression' && node.operator === '!')
}

/** Only its truth matters. */
function isCondition(node: Node): boolean {
  const whole = wrapped(node)
  const { parent } = whole
  if (isJunction(parent)) return isCondition(parent)
  if (parent?.type === 'UnaryExpression' && parent.operator === '!') return true
  return (
    isTruthValue(node) ||
    (!!parent && parent.type !== 'SwitchCase' && 'test' in parent && parent.test === whole)
  )
}

function conditionFaults(node: Node): Fault[] {
  if (node.type === 'ParenthesizedExpression' || node.type === 'Literal' || !isCondition(node)) return []
  const { parent } = wrapped(node)
  const neutral = ({ operator }: NodeOf<'LogicalExpression'>) => operator === '&&'
  if (isJunction(parent)) {
    const isSameChain = isJunction(node) && node.operator === parent.operator
    return isSameChain ? [] : [replaced('operand', node, String(neutral(parent)))]
  }
  if (parent?.type === 'UnaryExpression') return []
  // The other constant shows nothing that the faults of its operands don't.
  const values = isJunction(node) ? [!neutral(node)] : [false, true]
  const endless = /^(For|While|DoWhile)Statement$/.test(parent?.type ?? '')
  return values
    .filter((value) => !(value && endless))
    .map((value) => replaced('condition', node, String(value)))
}

function operatorOf(node: { left: Node; right: Node; operator: string }, { text }: SyntaxTree) {
  const between = text
    .slice(node.left.end, node.right.start)
    .replace(/\/\/.*|\/\*[^]*?\*\//g, (c) => ' '.repeat(c.length))
  const start = node.left.end + between.indexOf(node.operator)
  return { start, end: start + node.operator.length }
}

function isIdleBoundary(node: NodeOf<'BinaryExpression'>, { source }: SyntaxTree): boolean {
  const { parent } = wrapped(node)
  if (/\.(length|size) *(>|<=) *0$/.test(source(node))) return true
  if (parent?.type !== 'IfStatement' && parent?.type !== 'ConditionalExpression') return false
  const siblings = parent.parent?.type === 'BlockStatement' ? (parent.parent.body as Node[]) : []
  const otherwise = parent.alternate ?? siblings[siblings.indexOf(parent) + 1]
  return meetsAtBoundary(
    source(node.left),
    source(node.right),
    source(parent.consequent),
    otherwise ? source(otherwise) : '',
  )
}

const isText = (node: Node): boolean =>
  node.type === 'TemplateLiteral' ||
  (node.type === 'Literal' && typeof node.value === 'string') ||
  (node.type === 'BinaryExpression' && node.operator === '+' && (isText(node.left) || isText(node.right)))

function operatorFaults(
  node: NodeOf<'BinaryExpression' | 'AssignmentExpression'>,
  tree: SyntaxTree,
): Fault[] {
  const [moved, opposite] = [boundaries.get(node.operator), arithmetic.get(node.operator)]
  if (moved && node.type === 'BinaryExpression')
    return isIdleBoundary(node, tree) ? [] : [replaced('boundary', operatorOf(node, tree), moved)]
  if (!opposite || isText(node.left) || isText(node.right)) return []
  const neutral = /^[+-]/.test(node.operator) ? '0' : node.operator === '%' ? null : '1'
  return tree.source(node.right) === neutral ? [] : [replaced('operator', operatorOf(node, tree), opposite)]
}

/** Its anchors and repeats, each left out. */
function patternFaults({ start }: Node, pattern: string): Fault[] {
  return [...pattern.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|[$^+*]/g)].flatMap(({ 0: found, index }) => {
    const isIdle = /[+*]/.test(found) && (index === pattern.length - 1 || pattern[index + 1] === '?')
    if (found.length > 1 || isIdle) return []
    const rest = pattern.slice(0, index) + pattern.slice(index + 1)
    return rest ? replaced('pattern', { start, end: start + pattern.length + 2 }, `/${rest}/`) : []
  })
}

function literalFaults(node: NodeOf<'Literal'>): Fault[] {
  const { value } = node
  const { parent } = wrapped(node)
  if ('regex' in node) return patternFaults(node, node.regex.pattern)
  // The comparison's own faults stand for these.
  if (parent && (isComparison(parent) || ('test' in parent && parent.type === 'WhileStatement'))) return []
  if (typeof value === 'boolean') return [replaced('constant', node, String(!value))]
  if (typeof value === 'number') {
    const next = Number((value + 1).toPrecision(15))
    return Number.isSafeInteger(Math.ceil(next)) && next !== value
      ? [replaced('constant', node, String(next))]
      : []
  }
  return typeof value === 'string' && !isProse(value) ? [replaced('text', node, value ? "''" : "'~'")] : []
}

function callFaults(node: NodeOf<'CallExpression'>): Fault[] {
  const { callee } = node
  if (callee.type !== 'MemberExpression' || callee.computed || callee.property.type !== 'Identifier')
    return []
  const { property, object } = callee
  const opposite = oppositeCalls.get(property.name)
  if (opposite && !/^(any|all)$/.test(opposite)) return [replaced('call', property, opposite)]
  const isLeftOut =
    tidies.test(property.name) && object.type !== 'Super' && node.parent?.type !== 'ExpressionStatement'
  const dot = property.start - (callee.optional ? 2 : 1)
  return isLeftOut ? [replaced('call', { start: dot, end: node.end }, '')] : []
}

function statementFaults(node: Node): Fault[] {
  const holder = node.parent?.type === 'BlockStatement' && node.parent.body.length === 1 ? node.parent : node
  const { parent } = holder
  // It is the same as a false condition, or it falls through to nothing.
  const isLastBreak =
    node.type === 'BreakStatement' &&
    parent?.type === 'SwitchCase' &&
    parent.parent?.type === 'SwitchStatement' &&
    parent.parent.cases.at(-1) === parent
  const isGuarded = parent?.type === 'IfStatement' && !parent.alternate
  return isLastBreak ? [] : [{ ...replaced(isGuarded ? 'value' : 'statement', node, ''), written: ';' }]
}

const lostValue = (node: Node | null, { source }: SyntaxTree): Fault[] =>
  node && node.type !== 'BlockStatement' && !/^(undefined|null|void\b.*)$/s.test(source(node))
    ? [{ ...replaced('value', node, 'undefined'), written: ' undefined' }]
    : []

function ownFaults(node: Node, tree: SyntaxTree): Fault[] {
  switch (node.type) {
    case 'BinaryExpression':
    case 'AssignmentExpression':
      return operatorFaults(node, tree)
    case 'LogicalExpression': {
      if (isJunction(node) && isCondition(node)) return []
      const { start, end } = operatorOf(node, tree)
      const part = node.operator === '&&' ? { start: node.start, end } : { start, end: node.end }
      return /^(undefined|null)$/.test(tree.source(node.right)) ? [] : [replaced('operand', part, '')]
    }
    case 'UnaryExpression':
      return node.operator === '-' && node.argument.type !== 'Literal'
        ? [replaced('operator', node, tree.source(node.argument))]
        : []
    case 'UpdateExpression':
      return node.parent?.type === 'ForStatement'
        ? []
        : [
            replaced(
              'operator',
              node,
              tree.source(node).replace(node.operator, arithmetic.get(node.operator)!),
            ),
          ]
    case 'MemberExpression': {
      const start = tree.text.indexOf('?.', node.object.end)
      return node.optional ? [replaced('operand', { start, end: start + 2 }, node.computed ? '' : '.')] : []
    }
    case 'Literal':
      return literalFaults(node)
    case 'TemplateLiteral':
      return node.quasis.some(({ value }) => isProse(value.raw)) || node.end - node.start === 2
        ? []
        : [replaced('value', node, "''")]
    case 'ArrayExpression':
      return node.elements.length > 0 ? [replaced('value', node, '[]')] : []
    case 'CallExpression':
      return callFaults(node)
    case 'ExpressionStatement':
      return isNeverLeftOut(node, tree) ? [] : statementFaults(node)
    case 'ThrowStatement':
    case 'BreakStatement':
    case 'ContinueStatement':
      return statementFaults(node)
    case 'Property':
      return node.parent?.type === 'ObjectExpression' && !isNeverLeftOut(node, tree)
        ? [{ ...replaced('value', node, ''), written: '...{}' }]
        : []
    case 'ReturnStatement':
      return lostValue(node.argument, tree)
    case 'ArrowFunctionExpression':
      return lostValue(node.body, tree)
    default:
      return []
  }
}

export function javaScriptFaults(tree: SyntaxTree): Fault[] {
  return within(tree.program, (node) => !isExempt(node, tree)).flatMap((node) => [
    ...conditionFaults(node),
    ...ownFaults(node, tree),
  ])
}
