import { parseJavaScript } from '../javascript/parse.ts'
import { isJavaScript } from '../javascript/syntax-tree.ts'
import type { Declaration, Probes } from './declaration.ts'
import { withJavaScriptProbes } from './javascript-probes.ts'
import { javaScriptDeclarations } from './javascript.ts'
import { withPythonProbes } from './python-probes.ts'
import { type Node, parsePython } from './python-tree.ts'
import { pythonDeclarations } from './python.ts'

const MOST_KEPT = 32

/** By their text, since one comparison probes the same files for each of its runs. */
const kept = new Map<string, Node | null>()

async function pythonTree(text: string): Promise<Node | null> {
  if (kept.size > MOST_KEPT) kept.clear()
  if (!kept.has(text)) kept.set(text, await parsePython(text))
  return kept.get(text) ?? null
}

/** null when the file does not parse. */
export async function declarationsIn(path: string, text: string): Promise<Declaration[] | null> {
  if (!isJavaScript(path)) {
    const root = await pythonTree(text)
    return root && pythonDeclarations(root)
  }
  const tree = parseJavaScript(path, text)
  return tree.parsed ? javaScriptDeclarations(tree) : null
}

export async function withProbes(path: string, text: string, probes: Probes): Promise<string> {
  if (isJavaScript(path)) return withJavaScriptProbes(parseJavaScript(path, text), probes)
  return withPythonProbes(path, text, (await pythonTree(text))!, probes)
}
