import {
  type ArrowFunctionExpression,
  type Comment,
  type Function as PlainFunction,
  type Node,
  parseSync,
  visitorKeys,
} from 'oxc-parser'

export type { Node }
export type NodeOf<T extends Node['type']> = Extract<Node, { type: T }>
export type FunctionNode = PlainFunction | ArrowFunctionExpression

export interface Syntax {
  path: string
  text: string
  /** Every node that runs, parents first, each with its `parent` set. Types are left out. */
  nodes: Node[]
  comments: Comment[]
}

const typeWrappers = /^TS(As|Satisfies|NonNull)Expression$|^TSParameterProperty$/
const runs = (node: Node) =>
  (!node.type.startsWith('TS') || typeWrappers.test(node.type)) && !('declare' in node && node.declare)

function childrenOf(node: Node): Node[] {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>
  return (visitorKeys[node.type] ?? []).flatMap((key) => fields[key] ?? []).filter((child) => child !== null)
}

/** null when the text does not parse. */
export function parse(path: string, text: string): Syntax | null {
  const script = /\.[cm]?js$/.test(path)
  const { program, comments, errors } = parseSync(path, text, script ? { lang: 'jsx' } : {})
  if (errors.length > 0) return null
  const nodes: Node[] = []
  const waiting: Node[] = [program]
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    nodes.push(node)
    for (const child of childrenOf(node).filter(runs).reverse()) {
      waiting.push(Object.assign(child, { parent: node }))
    }
  }
  return { path, text, nodes, comments }
}

export function* ancestors(node: Node): Generator<Node> {
  for (let above = node.parent; above; above = above.parent) yield above
}

export const isFunction = (node: Node): node is FunctionNode =>
  node.type === 'FunctionDeclaration' ||
  node.type === 'FunctionExpression' ||
  node.type === 'ArrowFunctionExpression'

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

export const isLoop = (node: Node): boolean => /^(For\w*|While|DoWhile)Statement$/.test(node.type)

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

const isWrapper = (node: Node) => node.type === 'ParenthesizedExpression' || typeWrappers.test(node.type)

/** It is assigned to, declared or deleted, and so must stay a plain reference. */
export function isTarget(node: Node): boolean {
  const { parent } = node
  switch (parent?.type) {
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return parent.left === node
    case 'Property':
      return parent.value === node && parent.parent?.type === 'ObjectPattern'
    case 'UnaryExpression':
      return parent.operator === 'delete'
    case 'UpdateExpression':
    case 'ArrayPattern':
    case 'RestElement':
      return true
    default:
      return !!parent && isWrapper(parent) && isTarget(parent)
  }
}

export const sourceOf = ({ text }: Pick<Syntax, 'text'>, node: Node): string =>
  text.slice(node.start, node.end)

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
  if (parent?.type === 'VariableDeclarator') return sourceOf(syntax, parent.id).split(':')[0] ?? null
  if (parent?.type === 'AssignmentExpression') return sourceOf(syntax, parent.left).replace('.prototype', '')
  return parent && 'key' in parent ? sourceOf(syntax, parent.key) : null
}
