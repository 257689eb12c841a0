import type { Node } from 'web-tree-sitter'
import { parseJavaScript } from '../javascript/parse.ts'
import { isJavaScript } from '../javascript/syntax-tree.ts'
import { treeParser } from '../syntax/source.ts'
import type { Declaration, Probes } from './declaration.ts'
import { withJavaScriptProbes } from './javascript-probes.ts'
import { javaScriptDeclarations } from './javascript.ts'
import { pythonDeclarations, withPythonProbes } from './python.ts'

async function inPython<Result>(text: string, read: (root: Node) => Result): Promise<Result | null> {
  const tree = (await treeParser('python')).parse(text)!
  try {
    return tree.rootNode.hasError ? null : read(tree.rootNode)
  } finally {
    tree.delete()
  }
}

/** null when the file does not parse. */
export async function declarationsIn(path: string, text: string): Promise<Declaration[] | null> {
  if (!isJavaScript(path)) return inPython(text, pythonDeclarations)
  const tree = parseJavaScript(path, text)
  return tree.parsed ? javaScriptDeclarations(tree) : null
}

export async function withProbes(path: string, text: string, probes: Probes): Promise<string> {
  if (isJavaScript(path)) return withJavaScriptProbes(parseJavaScript(path, text), probes)
  return (await inPython(text, (root) => withPythonProbes(path, text, root, probes))) ?? text
}
