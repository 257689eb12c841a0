import type { Node, Program } from 'oxc-parser'

export const isJavaScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/i.test(path)

export interface SyntaxTree {
  /** Every node, parents first. */
  nodes: Node[]
  parentOf(node: Node): Node | undefined
  /** The nodes from its parent up to the program. */
  ancestors(node: Node): Node[]
  /** The node and all below it. */
  within(node: Node): Node[]
  source(node: Node): string
  parsed: boolean
}

type Linked = { parent?: Node }

export async function parseJavaScript(path: string, text: string): Promise<SyntaxTree> {
  const { parseSync, visitorKeys } = await import('oxc-parser')
  const lang = /\.[cm]?js$/i.test(path) ? 'jsx' : undefined
  const { program, errors } = parseSync(path, text, { lang, preserveParens: false })

  function within(root: Node | Program): Node[] {
    const nodes: Node[] = []
    const pending: Node[] = [root]
    for (let node = pending.pop(); node; node = pending.pop()) {
      nodes.push(node)
      const fields = node as unknown as Record<string, Node | (Node | null)[] | null>
      for (const key of visitorKeys[node.type] ?? []) {
        const field = fields[key]
        for (const child of Array.isArray(field) ? field : [field]) {
          if (!child) continue
          ;(child as Linked).parent = node
          pending.push(child)
        }
      }
    }
    return nodes
  }

  const parentOf = (node: Node) => (node as Linked).parent

  return {
    nodes: within(program),
    parentOf,
    ancestors(node) {
      const ancestors: Node[] = []
      for (let parent = parentOf(node); parent; parent = parentOf(parent)) ancestors.push(parent)
      return ancestors
    },
    within,
    source: (node) => text.slice(node.start, node.end),
    parsed: errors.length === 0 || program.body.length > 0,
  }
}

export const isFunction = (node: Node): node is Extract<Node, { params: unknown; async: boolean }> =>
  node.type === 'FunctionDeclaration' ||
  node.type === 'FunctionExpression' ||
  node.type === 'ArrowFunctionExpression'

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
