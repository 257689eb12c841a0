import type { Node } from 'oxc-parser'
import { within } from '../../languages/javascript/parse.ts'
import type { Resolver } from '../../languages/javascript/resolver.ts'
import { ancestors, isFunction, type SyntaxTree } from '../../languages/javascript/syntax-tree.ts'

const MAX_DEPTH = 64
const MAX_PIECES = 200

const cleans =
  /escape|sanitiz|sanitis|purif|encode|quote|^esc$|^xss$|^(Number|parseInt|parseFloat|toFixed|toLocale\w*String|toISOString|round|floor|ceil|now)$/i
const harmlessName =
  /^[A-Z][A-Z\d_]+$|safe|escaped|sanitiz|sanitis|trusted|placeholder|^(i|j|n|index|length|size|count|__dirname|execPath|innerHTML|outerHTML)$|[a-z](Count|Index)$/

/** Stands in for a number, or for a value that has been cleaned. */
const HARMLESS = '0'

/** A string as it is put together: literal text, and the expressions that bring in unchecked data. */
export type Piece = string | Node

export function piecesReader(tree: SyntaxTree, resolver: Resolver): (node: Node) => Piece[] {
  function resultsOf(callback: Node): Node[] | null {
    const value = resolver.value(callback)
    if (!isFunction(value) || !value.body) return null
    if (value.body.type !== 'BlockStatement') return [value.body]
    const isOwn = (part: Node) => ancestors(part).find(isFunction) === value
    return within(value.body).flatMap((part) =>
      part.type === 'ReturnStatement' && part.argument && isOwn(part) ? part.argument : [],
    )
  }

  function read(expression: Node, seen: Node[]): Piece[] {
    const node = resolver.value(expression)
    const constant = resolver.text(node)
    if (constant !== null) return [constant]
    if (seen.includes(node) || seen.length > MAX_DEPTH) return []
    const all = (parts: (Node | null)[]) =>
      parts.flatMap((part) => (part ? read(part, [...seen, node]) : [])).slice(0, MAX_PIECES)
    switch (node.type) {
      case 'TemplateLiteral':
        return all([...node.quasis, ...node.expressions].toSorted((a, b) => a.start - b.start))
      case 'BinaryExpression':
        return node.operator === '+' ? all([node.left, node.right]) : [HARMLESS]
      case 'ConditionalExpression':
        return all([node.consequent, node.alternate])
      case 'LogicalExpression':
        return all(node.operator === '&&' ? [node.right] : [node.left, node.right])
      case 'ArrayExpression':
        return all(node.elements)
      case 'Identifier': {
        if (harmlessName.test(node.name) || node.name === 'undefined') return [HARMLESS]
        const origins = resolver.origins(node) ?? []
        const values = origins.map(({ from, keys }) =>
          from?.type !== 'Module' && keys.length === 0 ? from : null,
        )
        const isFollowed = values.length > 1 && seen.filter(({ type }) => type === 'Identifier').length < 2
        return isFollowed && !values.includes(null) ? all(values as Node[]) : [node]
      }
      case 'MemberExpression':
        return harmlessName.test(resolver.key(node)) && !resolver.is(node, /^process\.env/)
          ? [HARMLESS]
          : [node]
      case 'CallExpression': {
        const { callee } = node
        const name = callee.type === 'MemberExpression' ? resolver.key(callee) : tree.source(callee)
        if (cleans.test(name)) return [HARMLESS]
        if (callee.type === 'MemberExpression' && /^(join|trim|toString)$/.test(name))
          return all([callee.object])
        const [first] = node.arguments
        const results = name === 'map' && first ? resultsOf(first) : null
        if (results) return all(results)
        if (name === 'map' && first && cleans.test(tree.source(first))) return [HARMLESS]
        const own = seen.filter(({ type }) => type === 'CallExpression').length < 2 ? resultsOf(callee) : null
        return own ? all(own) : [node]
      }
      default:
        return /^(TaggedTemplate|Unary|Update)Expression$/.test(node.type) ? [HARMLESS] : [node]
    }
  }

  return (node) => read(node, [])
}
