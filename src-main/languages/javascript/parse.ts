// The parser is native code, which a hostile file can crash. Import this only in a worker process.
import { parseSync, visitorKeys } from 'oxc-parser'
import { lineIndex } from '../line-index.ts'
import type { Node, SyntaxTree } from './syntax-tree.ts'

/** `root` and the nodes below it that `enters` lets in. It does not recurse, since generated code nests deeply. */
export function within(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const nodes: Node[] = []
  const waiting = [root]
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    nodes.push(node)
    const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>
    const first = waiting.length
    for (const key of visitorKeys[node.type] ?? []) {
      const field = fields[key]
      for (const child of Array.isArray(field) ? field : [field])
        if (child && enters(child)) waiting.push(Object.assign(child, { parent: node }))
    }
    for (const child of waiting.splice(first).reverse()) waiting.push(child)
  }
  return nodes
}

export function parseJavaScript(path: string, text: string, { preserveParens = false } = {}): SyntaxTree {
  const lang = /\.[cm]?js$/i.test(path) ? 'jsx' : undefined
  const { program, comments, errors } = parseSync(path, text, { lang, preserveParens })
  const [error] = errors
  return {
    path,
    text,
    program,
    nodes: within(program),
    comments,
    error: error ? `${error.message} (line ${lineIndex(text)(error.labels[0]?.start ?? 0).line})` : null,
    parsed: !error || program.body.length > 0,
    source: (node) => text.slice(node.start, node.end),
  }
}
