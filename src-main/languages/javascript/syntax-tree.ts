import type { ArrowFunctionExpression, Comment, Function as PlainFunction, Node, Program } from 'oxc-parser'

export type { Node }
export type NodeOf<T extends Node['type']> = Extract<Node, { type: T }>
export type FunctionNode = PlainFunction | ArrowFunctionExpression

export const isJavaScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/i.test(path)

export interface SyntaxTree {
  path: string
  text: string
  program: Program
  /** Every node in source order, parents first, each with its `parent` set. */
  nodes: Node[]
  comments: Comment[]
  /** The first syntax error, with its line. */
  error: string | null
  /** False when an error left nothing to read. */
  parsed: boolean
  source: (node: Node) => string
}

export function* ancestors(node: Node): Generator<Node> {
  for (let above = node.parent; above; above = above.parent) yield above
}

export const isFunction = (node: Node): node is FunctionNode =>
  node.type === 'FunctionDeclaration' ||
  node.type === 'FunctionExpression' ||
  node.type === 'ArrowFunctionExpression'

const typeWrappers = /^TS(As|Satisfies|NonNull)Expression$|^TSParameterProperty$/

/** False for types and declarations. */
export const runs = (node: Node): boolean =>
  (!node.type.startsWith('TS') || typeWrappers.test(node.type)) && !('declare' in node && node.declare)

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

/** The value inside type assertions, `await`, `?.` and `(0, …)`. */
export function unwrapped(node: Node): Node {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'ChainExpression':
      return unwrapped(node.expression)
    case 'AwaitExpression':
      return unwrapped(node.argument)
    case 'SequenceExpression':
      return unwrapped(node.expressions.at(-1) ?? node)
    default:
      return node
  }
}
