import type { Node } from 'oxc-parser'
import { isFunction, type SyntaxTree } from './syntax-tree.ts'

/** One thing that a name may hold: a value or a module, and the keys that a pattern takes from it. */
export interface Origin {
  /** null for a parameter or anything else that the text doesn't show. */
  from: Node | { type: 'Module'; name: string } | null
  keys: (string | Node)[]
}

/** Gives the origins of a name at a place, or undefined for a global. */
export type Bindings = (identifier: Node & { name: string }) => Origin[] | undefined

const opensScope = (node: Node) =>
  isFunction(node) || /^(Program|BlockStatement|For(In|Of)?Statement|CatchClause)$/.test(node.type)

function namesIn(pattern: Node | null, keys: Origin['keys'] = []): [string, Origin['keys']][] {
  switch (pattern?.type) {
    case 'Identifier':
      return [[pattern.name, keys]]
    case 'AssignmentPattern':
      return namesIn(pattern.left, keys)
    case 'RestElement':
      return namesIn(pattern.argument, keys)
    case 'TSParameterProperty':
      return namesIn(pattern.parameter, keys)
    case 'ArrayPattern':
      return pattern.elements.flatMap((element, index) => namesIn(element, [...keys, String(index)]))
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) => {
        if (property.type === 'RestElement') return namesIn(property, keys)
        const key =
          !property.computed && property.key.type === 'Identifier' ? property.key.name : property.key
        return namesIn(property.value, [...keys, key])
      })
    default:
      return []
  }
}

export function bindingsOf(tree: SyntaxTree): Bindings {
  const scopes = new Map<Node | undefined, Map<string, Origin[]>>()

  function declare(
    scope: Node | undefined,
    pattern: Node | null,
    from: Origin['from'],
    taken: string[] = [],
  ) {
    const names = scopes.get(scope) ?? new Map<string, Origin[]>()
    scopes.set(scope, names)
    for (const [name, keys] of namesIn(pattern, taken))
      names.set(name, [...(names.get(name) ?? []), { from, keys }])
  }

  function lookUp(node: Node, name: string) {
    for (let scope = tree.parentOf(node); scope; scope = tree.parentOf(scope)) {
      const origins = scopes.get(scope)?.get(name)
      if (origins) return origins
    }
    return undefined
  }

  const scopeOf = (node: Node) => tree.ancestors(node).find(opensScope)

  for (const node of tree.nodes) {
    if (isFunction(node)) for (const parameter of node.params) declare(node, parameter, null)
    if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration')
      declare(scopeOf(node), node.id, node)
    if (node.type === 'CatchClause') declare(node, node.param, null)
    if (node.type === 'ImportDeclaration') {
      for (const specifier of node.specifiers) {
        const imported = specifier.type === 'ImportSpecifier' ? [tree.source(specifier.imported)] : []
        declare(scopeOf(node), specifier.local, { type: 'Module', name: node.source.value }, imported)
      }
    }
    if (node.type === 'VariableDeclaration' && !node.declare) {
      const hoists = (scope: Node) => isFunction(scope) || scope.type === 'Program'
      const scope = node.kind === 'var' ? tree.ancestors(node).find(hoists) : scopeOf(node)
      for (const { id, init } of node.declarations) declare(scope, id, init)
    }
  }
  for (const node of tree.nodes) {
    if (node.type !== 'AssignmentExpression') continue
    for (const [name, keys] of namesIn(node.left)) lookUp(node, name)?.push({ from: node.right, keys })
  }
  return (identifier) => lookUp(identifier, identifier.name)
}
