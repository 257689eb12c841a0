import { type Insertion, type Probes, withInsertions } from './declaration.ts'
import type { Node } from './python-tree.ts'
import { isProse, sitesIn, statementsOf } from './python.ts'

/** The expression that gives the probes of resources/behaviour/countersign_behaviour.py. */
export const pythonProbesOf = ({ folder, runtime }: Pick<Probes, 'folder' | 'runtime'>): string =>
  `(__import__("sys").path.append(${JSON.stringify(runtime)}) or __import__("countersign_behaviour").probes(${JSON.stringify(folder)}))`

export function withPythonProbes(path: string, text: string, root: Node, probes: Probes): string {
  const quote = JSON.stringify
  function inFront({ start }: Node, code: string): Insertion {
    const indent = text.slice(text.lastIndexOf('\n', start - 1) + 1, start).replace('\uFEFF', '')
    return [start, indent.trim() ? `${code}; ` : `${code}\n${indent}`]
  }
  const first = root.named.find((node) => !isProse(node) && node.type !== 'future_import_statement')
  if (!first) return text
  const insertions = [
    inFront(
      first,
      `_countersign_ = ${pythonProbesOf(probes)}; _countersign_.declare(${quote(path)}, globals())`,
    ),
  ]
  for (const site of sitesIn(root, null)) {
    if (!site.function) continue
    if (Object.hasOwn(probes.ids, site.name)) {
      const watch = `@_countersign_.watch(${quote(probes.ids[site.name])}, ${quote(site.function.role)})`
      insertions.push(inFront(site.function.node, watch))
    }
    for (const { statement, mark } of probes.marks.filter(({ name }) => name === site.name)) {
      const node = statementsOf(site)[Math.max(0, statement)]
      // Nothing but a case may stand among the cases of a `match`.
      const place = node?.type === 'case_clause' ? node.parent!.parent : node
      if (place) insertions.push(inFront(place, `_countersign_.mark(${quote(mark)})`))
    }
  }
  return withInsertions(text, insertions)
}
