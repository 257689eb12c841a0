import { parseJavaScript } from './parse.ts'
import { isFunction, type Node, type NodeOf, type SyntaxTree } from './syntax-tree.ts'

const repeats = (node: Node) => isFunction(node) || /^(For\w*|While|DoWhile)Statement$/.test(node.type)

const blocksOf = ({ nodes }: SyntaxTree) => nodes.filter((node) => node.type === 'BlockStatement')

/** Where a statement can go first. */
const entryOf = ({ body, start }: NodeOf<'BlockStatement'>): number =>
  body.findLast((each) => 'directive' in each && typeof each.directive === 'string')?.end ?? start + 1

/** The start of each loop body and function body, where a statement can count the work done. */
export const fuelPoints = (tree: SyntaxTree): number[] =>
  blocksOf(tree)
    .filter(({ parent }) => parent && repeats(parent))
    .map(entryOf)
    .sort((a, b) => a - b)

/** A file's fuel points, and every block of it in the order in which they begin. */
export function blocksIn(path: string, text: string) {
  const tree = parseJavaScript(path, text)
  const blocks = blocksOf(tree).map((block) => ({ start: entryOf(block), end: block.end }))
  return { fuelPoints: fuelPoints(tree), blocks: blocks.sort((a, b) => a.start - b.start) }
}
