import { parseJavaScript } from './parse.ts'
import { isFunction, type Node, type SyntaxTree } from './syntax-tree.ts'

const repeats = (node: Node) => isFunction(node) || /^(For\w*|While|DoWhile)Statement$/.test(node.type)

/** The start of each loop body and function body, where a statement can count the work done. */
export function fuelPoints({ nodes }: SyntaxTree): number[] {
  const points = nodes.flatMap((node) => {
    if (node.type !== 'BlockStatement' || !node.parent || !repeats(node.parent)) return []
    const directive = node.body.findLast((each) => 'directive' in each && typeof each.directive === 'string')
    return directive?.end ?? node.start + 1
  })
  return points.sort((a, b) => a - b)
}

export const fuelPointsIn = (path: string, text: string): number[] => fuelPoints(parseJavaScript(path, text))
