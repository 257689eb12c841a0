// A parsed Python file as plain objects. Each question to one of tree-sitter's own nodes crosses into WebAssembly.
import type { TreeCursor } from 'web-tree-sitter'
import { lineIndex } from '../line-index.ts'
import { treeParser } from '../syntax/source.ts'

export interface Node {
  type: string
  /** What it is to its parent, such as "body". */
  field: string | null
  text: string
  start: number
  line: number
  lastLine: number
  parent: Node | null
  children: Node[]
  /** Its children but for keywords and punctuation. */
  named: Node[]
}

export const field = (node: Node, name: string): Node | undefined =>
  node.children.find((each) => each.field === name)

/** null when it does not parse. */
export async function parsePython(text: string): Promise<Node | null> {
  const tree = (await treeParser('python')).parse(text)!
  const place = lineIndex(text)
  function read(cursor: TreeCursor, parent: Node | null): Node {
    const { nodeType: type, currentFieldName, startIndex: start, endIndex: end } = cursor
    const lines = { line: place(start).line, lastLine: place(Math.max(start, end - 1)).line }
    const node: Node = {
      type,
      field: currentFieldName,
      text: text.slice(start, end),
      start,
      ...lines,
      parent,
      children: [],
      named: [],
    }
    parent?.children.push(node)
    if (cursor.nodeIsNamed) parent?.named.push(node)
    if (type === 'string_content' || !cursor.gotoFirstChild()) return node
    do read(cursor, node)
    while (cursor.gotoNextSibling())
    cursor.gotoParent()
    return node
  }
  const cursor = tree.walk()
  try {
    return tree.rootNode.hasError ? null : read(cursor, null)
  } finally {
    cursor.delete()
    tree.delete()
  }
}
