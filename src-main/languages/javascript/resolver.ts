import type { Node } from 'oxc-parser'
import { type Origin, originsIn } from './origins.ts'
import { type SyntaxTree, unwrapped } from './syntax-tree.ts'

const MAX_DEPTH = 16
const MAX_ORIGINS = 4
const MAX_TEXT_LENGTH = 10_000

const moduleName = (name: string) => {
  const bare = name.replace(/^node:/, '')
  return bare === 'process' || bare === 'console' ? bare : `<${bare.replaceAll('.', '_')}>`
}

const join = (object: string, key: string) =>
  key === 'default' && /^<.*>$|^process$/.test(object) ? object : `${object}.${key}`

/** Sees through aliases, imports and computed names, as far as the text of one file allows. */
export class Resolver {
  readonly origins: ReturnType<typeof originsIn>
  readonly #paths = new Map<Node, string[]>()
  readonly #texts = new Map<Node, string | null>()

  constructor(tree: SyntaxTree) {
    this.origins = originsIn(tree)
  }

  /**
   * The dotted paths that an expression may stand for, from a global or a module: `process.env.CI`,
   * `<assert>.equal`. A name that can't be worked out is `?`, and a local value has no path.
   */
  paths(node: Node, depth = 0): string[] {
    const known = this.#paths.get(node)
    if (known || depth > MAX_DEPTH) return known ?? []
    this.#paths.set(node, [])
    const paths = this.#findPaths(unwrapped(node), depth + 1).slice(0, MAX_ORIGINS)
    const plain = paths.map((path) => path.replace(/^(globalThis|global|window|self)\.(?=[^?])/, ''))
    this.#paths.set(node, plain)
    return plain
  }

  is(node: Node | undefined, pattern: RegExp): boolean {
    return node !== undefined && this.paths(node).some((path) => pattern.test(path))
  }

  /** The string that an expression always gives, or null. */
  text(node: Node | null | undefined, depth = 0): string | null {
    if (!node || depth > MAX_DEPTH * 4) return null
    if (!this.#texts.has(node)) {
      this.#texts.set(node, null)
      this.#texts.set(node, this.#findText(unwrapped(node), depth + 1)?.slice(0, MAX_TEXT_LENGTH) ?? null)
    }
    return this.#texts.get(node) ?? null
  }

  /** The name in `a.name`, `a['na' + 'me']` or `{ name: … }`. */
  key(node: Node): string {
    const key = 'property' in node ? node.property : 'key' in node ? node.key : null
    if (!key) return '?'
    const isPlain = key.type === 'Identifier' && !('computed' in node && node.computed)
    return isPlain ? key.name : this.computedKey(key)
  }

  /** The property that an expression names. A new symbol can't be the name of anything that exists. */
  computedKey(node: Node | undefined): string {
    return this.text(node) ?? (this.is(node, /^Symbol(\.for)?\(\)$/) ? '@symbol' : '?')
  }

  /** What a name was given, if that happens once; any other expression as it is. */
  value(node: Node, depth = 0): Node {
    const inner = unwrapped(node)
    const origins = inner.type === 'Identifier' ? this.origins(inner) : undefined
    const { from, keys } = (origins?.length === 1 && origins[0]) || {}
    return from && from.type !== 'Module' && keys?.length === 0 && depth < MAX_DEPTH
      ? this.value(from, depth + 1)
      : inner
  }

  #originPaths({ from, keys }: Origin, depth: number): string[] {
    if (!from) return []
    const roots = from.type === 'Module' ? [moduleName(from.name)] : this.paths(from, depth)
    const names = keys.map((key) => (typeof key === 'string' ? key : (this.text(key) ?? '?')))
    return roots.map((root) => names.reduce(join, root))
  }

  #findPaths(node: Node, depth: number): string[] {
    switch (node.type) {
      case 'Identifier':
        return this.origins(node)?.flatMap((origin) => this.#originPaths(origin, depth)) ?? [node.name]
      case 'MetaProperty':
        return ['import.meta']
      case 'MemberExpression':
        return this.paths(node.object, depth).map((object) => join(object, this.key(node)))
      case 'ImportExpression':
        return [moduleName(this.text(node.source) ?? '?')]
      case 'LogicalExpression':
        return [...this.paths(node.left, depth), ...this.paths(node.right, depth)]
      case 'ConditionalExpression':
        return [...this.paths(node.consequent, depth), ...this.paths(node.alternate, depth)]
      case 'CallExpression':
      case 'NewExpression': {
        const [first, second] = node.arguments
        return this.paths(node.callee, depth).flatMap((callee) => {
          if (
            /^(require|module\.require|process\.getBuiltinModule|<module>\.createRequire\(\))$/.test(callee)
          )
            return moduleName(this.text(first) ?? '?')
          if (callee === 'Reflect.get' && first)
            return this.paths(first, depth).map((object) => join(object, this.text(second) ?? '?'))
          return callee.endsWith('.bind') ? callee.slice(0, -'.bind'.length) : `${callee}()`
        })
      }
      default:
        return []
    }
  }

  #findText(node: Node, depth: number): string | null {
    const joined = (parts: (Node | null)[], separator: string) => {
      const texts = parts.map((part) => this.text(part, depth))
      return texts.includes(null) ? null : texts.join(separator)
    }
    if (node.type === 'Literal') return 'regex' in node ? null : String(node.value)
    if (node.type === 'TemplateElement') return node.value.cooked
    if (node.type === 'TemplateLiteral')
      return joined(
        [...node.quasis, ...node.expressions].toSorted((a, b) => a.start - b.start),
        '',
      )
    if (node.type === 'BinaryExpression')
      return node.operator === '+' ? joined([node.left, node.right], '') : null
    if (node.type === 'Identifier')
      return this.value(node) === node ? null : this.text(this.value(node), depth)
    if (node.type !== 'CallExpression') return null

    const decoded = (encoded: Node | undefined, encoding: string | null) => {
      const text = this.text(encoded, depth)
      return text !== null && encoding !== null && Buffer.isEncoding(encoding)
        ? Buffer.from(text, encoding).toString()
        : null
    }
    const [first] = node.arguments
    if (this.is(node.callee, /^atob$/)) return decoded(first, 'base64')
    if (this.is(node.callee, /^String\.fromCharCode$/))
      return String.fromCharCode(...node.arguments.map((code) => Number(this.text(code, depth))))
    if (node.callee.type !== 'MemberExpression') return null
    const [object, method] = [this.value(node.callee.object), this.key(node.callee)]
    if (method === 'join' && object.type === 'ArrayExpression')
      return joined(object.elements, this.text(first, depth) ?? ',')
    if (method === 'toString' && object.type === 'CallExpression' && this.is(object.callee, /^Buffer\.from$/))
      return decoded(object.arguments[0], this.text(object.arguments[1], depth))
    if (method === 'concat') return joined([object, ...node.arguments], '')
    if (method === 'toUpperCase') return this.text(object, depth)?.toUpperCase() ?? null
    return method === 'toLowerCase' ? (this.text(object, depth)?.toLowerCase() ?? null) : null
  }
}
