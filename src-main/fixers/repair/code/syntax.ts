import { parseJavaScript, within } from '../../../languages/javascript/parse.ts'
import {
  ancestors,
  type FunctionNode,
  isFunction,
  type Node,
  type NodeOf,
  runs,
  type SyntaxTree,
} from '../../../languages/javascript/syntax-tree.ts'

export {
  ancestors,
  isFunction,
  isTarget,
  type Node,
  type NodeOf,
} from '../../../languages/javascript/syntax-tree.ts'

/** Its `nodes` are those that run: types are left out. */
export type Syntax = SyntaxTree

/** null when the text does not parse. */
export function parse(path: string, text: string): Syntax | null {
  const tree = parseJavaScript(path, text, { preserveParens: true })
  return tree.error === null ? { ...tree, nodes: within(tree.program, runs) } : null
}

export const functionAround = (node: Node): FunctionNode | undefined => ancestors(node).find(isFunction)

export const contains = (outer: Node, inner: Node): boolean =>
  outer.start <= inner.start && inner.end <= outer.end

export const withoutParentheses = (node: Node): Node =>
  node.type === 'ParenthesizedExpression' ? withoutParentheses(node.expression) : node

export const withParentheses = (node: Node): Node =>
  node.parent?.type === 'ParenthesizedExpression' ? withParentheses(node.parent) : node

export const isCall = (node: Node | null | undefined): node is NodeOf<'CallExpression' | 'NewExpression'> =>
  node?.type === 'CallExpression' || node?.type === 'NewExpression'

export const isCallee = (node: Node): boolean => isCall(node.parent) && node.parent.callee === node

/** The statements that a block, a file or a `case` holds. */
export function statementsIn(node: Node | null | undefined): readonly Node[] {
  if (node?.type === 'SwitchCase') return node.consequent
  return node?.type === 'BlockStatement' || node?.type === 'Program' || node?.type === 'StaticBlock'
    ? node.body
    : []
}

const isLoop = (node: Node): boolean => /^(For\w*|While|DoWhile)Statement$/.test(node.type)

/** The whole body of an `if` or a loop, written without braces. */
export function isBareBody(node: Node): boolean {
  const { parent } = node
  if (!parent || node.type === 'BlockStatement') return false
  if (parent.type === 'IfStatement') return parent.test !== node
  return isLoop(parent) && 'body' in parent && parent.body === node
}

/** Its truth decides what runs next. */
export function isCondition(node: Node): boolean {
  const { parent } = node
  if (!parent) return false
  if (parent.type === 'ParenthesizedExpression') return isCondition(parent)
  if (parent.type === 'UnaryExpression') return parent.operator === '!'
  if (parent.type === 'LogicalExpression')
    return (parent.left === node && parent.operator !== '??') || isCondition(parent)
  return parent.type !== 'SwitchCase' && 'test' in parent && parent.test === node
}

/** One operand of a condition, as opposed to the `&&`, `||` or `!` around it. */
export function isConditionLeaf(node: Node): boolean {
  if (!isCondition(node) || node.type === 'LogicalExpression' || node.type === 'ParenthesizedExpression')
    return false
  return node.parent?.type !== 'UnaryExpression'
}

/** The name in `a.name`. */
export const propertyName = (node: Node): string | null =>
  node.type === 'MemberExpression' && !node.computed && node.property.type === 'Identifier'
    ? node.property.name
    : null

/** The name in `{ name: a }`, or of a class member. */
export const keyName = (node: Node): string | null =>
  'key' in node && node.key.type === 'Identifier' ? node.key.name : null

export const stringOf = (node: Node): string | null =>
  node.type === 'Literal' && typeof node.value === 'string' ? node.value : null

/** The expression that a literal is compared with. */
export function comparedWith(literal: Node): Node | null {
  const { parent } = literal
  if (parent?.type === 'SwitchCase' && parent.parent?.type === 'SwitchStatement')
    return parent.parent.discriminant
  if (parent?.type !== 'BinaryExpression' || !/^[=!]==?$/.test(parent.operator)) return null
  return parent.left === literal ? parent.right : parent.left
}

/** What a developer calls the function: its own name, or that of what it is assigned to. */
export function functionName(syntax: Syntax, node: FunctionNode): string | null {
  const { parent } = node
  if (node.id) return node.id.name
  if (parent?.type === 'VariableDeclarator') return syntax.source(parent.id).split(':')[0] ?? null
  if (parent?.type === 'AssignmentExpression') return syntax.source(parent.left).replace('.prototype', '')
  return parent && 'key' in parent ? syntax.source(parent.key) : null
}
