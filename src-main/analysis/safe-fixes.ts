// A fix is safe when the code as written can't be what was meant, and only one thing can be.
import type { Node } from 'oxc-parser'
import type { SyntaxTree } from '../languages/javascript/syntax-tree.ts'
import type { Replacement, Span } from './problem.ts'

interface SafeFix {
  title: string
  /** `around` is the nodes that cover the problem, innermost first. */
  replace(around: Node[], tree: SyntaxTree, text: string): Replacement | null
}

const replaced = ({ start, end }: Span, text: string): Replacement => ({ start, end, text })
const comparisonIn = (around: Node[]) => around.slice(0, 3).find((node) => node.type === 'BinaryExpression')

const typeNames = ['undefined', 'object', 'boolean', 'number', 'string', 'function', 'symbol', 'bigint']

/** The same but for letter case, or for one letter added, dropped or out of place. */
function isMisspelling(written: string, name: string): boolean {
  const shortened = (word: string) => [
    word,
    ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1)),
  ]
  return shortened(written.toLowerCase()).some((form) => shortened(name).includes(form))
}

function dropNew(around: Node[], tree: SyntaxTree): Replacement | null {
  const call = around.find((node) => node.type === 'NewExpression')
  const keyword = call && /^new +/.exec(tree.source(call))?.[0]
  return keyword && tree.source(call).endsWith(')')
    ? replaced({ start: call.start, end: call.start + keyword.length }, '')
    : null
}

export const safeFixes: Record<string, SafeFix> = {
  'no-debugger': {
    title: 'Remove debugger statements',
    replace([node, parent], _, text) {
      if (!node || !/^(BlockStatement|Program|SwitchCase)$/.test(parent?.type ?? '')) return null
      const lineStart = text.lastIndexOf('\n', node.start) + 1
      const rest = /^[ \t]*\r?\n/.exec(text.slice(node.end, node.end + 200))?.[0]
      const standsAlone = rest !== undefined && text.slice(lineStart, node.start).trim() === ''
      // Without semicolons, the statements on either side could run together.
      if (/^\s*[([`+/-]/.test(text.slice(node.end, node.end + 200))) return null
      return replaced(standsAlone ? { start: lineStart, end: node.end + rest.length } : node, '')
    },
  },
  'use-isnan': {
    title: 'Test for NaN with Number.isNaN',
    replace(around, tree) {
      const comparison = comparisonIn(around)
      if (!comparison || !/^[!=]==?$/.test(comparison.operator)) return null
      const value = [comparison.left, comparison.right].find(
        (side) => !/^(Number\.)?NaN$/.test(tree.source(side)),
      )
      if (!value || value.type === 'SequenceExpression') return null
      return replaced(
        comparison,
        `${comparison.operator.startsWith('!') ? '!' : ''}Number.isNaN(${tree.source(value)})`,
      )
    },
  },
  'valid-typeof': {
    title: 'Correct type names compared with typeof',
    replace([node], tree) {
      const [, quote = "'", written] = (node && /^(['"])(\w+)\1$/.exec(tree.source(node))) || []
      const meant = typeNames.filter((name) =>
        written ? isMisspelling(written, name) : node && tree.source(node) === name,
      )
      return node && meant.length === 1 ? replaced(node, `${quote}${meant[0]}${quote}`) : null
    },
  },
  'no-unsafe-negation': {
    title: 'Negate the whole in or instanceof test',
    replace(around, tree) {
      const comparison = comparisonIn(around)
      return comparison && /^![^!]/.test(tree.source(comparison))
        ? replaced(comparison, `!(${tree.source(comparison).slice(1)})`)
        : null
    },
  },
  'promise/no-new-statics': { title: "Call Promise's static methods without new", replace: dropNew },
  'no-new-native-nonconstructor': { title: 'Call Symbol and BigInt without new', replace: dropNew },
}
