import { type Binding, scopesOf } from './scopes.ts'
import { isFunction, type Node, type SyntaxTree } from './syntax-tree.ts'

/** One thing that a name may hold: a value or a module, and the keys that a pattern takes from it. */
export interface Origin {
  /** null for a parameter or anything else that the text doesn't show. */
  from: Node | { type: 'Module'; name: string } | null
  keys: (string | Node)[]
}

/** Climbs from a name that is written, through any pattern around it, to what is written there. */
function originOf(target: Node, tree: SyntaxTree): Origin | null {
  const keys: Origin['keys'] = []
  for (let node = target, parent = node.parent; parent; node = parent, parent = node.parent) {
    if (parent.type === 'ArrayPattern') keys.unshift(String((parent.elements as unknown[]).indexOf(node)))
    else if (parent.type === 'Property')
      keys.unshift(!parent.computed && parent.key.type === 'Identifier' ? parent.key.name : parent.key)
    else if (parent.type === 'ImportSpecifier') keys.unshift(tree.source(parent.imported))
    else if (parent.type === 'ImportDeclaration')
      return { from: { type: 'Module', name: parent.source.value }, keys }
    else if (parent.type === 'VariableDeclarator') return { from: parent.init, keys }
    else if (parent.type === 'AssignmentExpression') return { from: parent.right, keys }
    else if ('id' in parent && parent.id === node) return { from: parent, keys }
    else if (isFunction(parent) || parent.type === 'CatchClause') return { from: null, keys }
    else if (!/Pattern$|Specifier$|^RestElement$|^TSParameterProperty$/.test(parent.type)) break
  }
  return null
}

/** Gives all that a name may hold at a place, or undefined for a global. */
export function originsIn(tree: SyntaxTree): (identifier: Node) => Origin[] | undefined {
  const { references, declarations } = scopesOf(tree)
  const known = new Map<Binding, Origin[]>()
  return (identifier) => {
    const binding = references.get(identifier) ?? declarations.get(identifier)
    if (binding && !known.has(binding))
      known.set(
        binding,
        binding.writes.flatMap((target) => originOf(target, tree) ?? []),
      )
    return binding && known.get(binding)
  }
}
