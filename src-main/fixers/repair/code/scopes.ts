import {
  ancestors,
  type FunctionNode,
  isFunction,
  isTarget,
  type Node,
  type NodeOf,
  type Syntax,
} from './syntax.ts'

export type Identifier = NodeOf<'Identifier'>

export interface Binding {
  name: string
  declaration: Identifier
  scope: Node
  isParameter: boolean
  /** The function that it names, where the declaration shows one. */
  callable: FunctionNode | null
  reads: Identifier[]
}

export interface Scopes {
  /** Every use of a name, with what it refers to: null for a global or a mistake. */
  references: Map<Node, Binding | null>
  declarations: Map<Node, Binding>
  /** The names that could be written at `node`, nearest first. */
  visibleAt(node: Node): Binding[]
}

const opensScope = (node: Node) =>
  isFunction(node) ||
  /^(Program|BlockStatement|StaticBlock|SwitchStatement|CatchClause|For\w*Statement)$/.test(node.type)

const scopeAbove = (node: Node, accepts = opensScope) => ancestors(node).find(accepts)

/** It names a property, a label or an export, not a variable. */
function isLabel(node: Identifier): boolean {
  const { parent } = node
  if (!parent) return true
  if (parent.type === 'MemberExpression') return parent.property === node && !parent.computed
  if (parent.type === 'ImportSpecifier') return parent.local !== node
  if (parent.type === 'ExportSpecifier') return parent.local !== node
  if ('key' in parent && parent.key === node) return !('computed' in parent && parent.computed)
  return 'label' in parent || parent.type === 'MetaProperty' || parent.type === 'ExportAllDeclaration'
}

/** The scope in which the identifier declares a name, if it does. */
function declaredIn(node: Node): Node | undefined {
  const { parent } = node
  if (!parent) return undefined
  if (isFunction(parent)) {
    if (parent.id === node) return parent.type === 'FunctionDeclaration' ? scopeAbove(parent) : parent
    return parent.body === node ? undefined : parent
  }
  if (parent.type === 'VariableDeclarator' && parent.id === node) {
    const hoisted = parent.parent?.type === 'VariableDeclaration' && parent.parent.kind === 'var'
    return scopeAbove(parent, hoisted ? (above) => isFunction(above) || !above.parent : opensScope)
  }
  if (parent.type === 'CatchClause') return parent
  if (/^Import\w*Specifier$/.test(parent.type) || ('superClass' in parent && parent.id === node))
    return scopeAbove(parent)
  const inPattern = /Pattern$|^(RestElement|Property|TSParameterProperty)$/.test(parent.type)
  const binds = isTarget(node) || parent.type === 'ObjectPattern' || parent.type === 'TSParameterProperty'
  return inPattern && binds ? declaredIn(parent) : undefined
}

function callableOf({ parent }: Identifier, isParameter: boolean): FunctionNode | null {
  const value = parent?.type === 'VariableDeclarator' ? parent.init : parent
  return value && !isParameter && isFunction(value) ? value : null
}

export function scopesOf({ nodes }: Syntax): Scopes {
  const tables = new Map<Node, Map<string, Binding>>()
  const declarations = new Map<Node, Binding>()
  const uses: Identifier[] = []
  for (const node of nodes) {
    if (node.type !== 'Identifier' || isLabel(node)) continue
    const scope = declaredIn(node)
    if (!scope) {
      uses.push(node)
      continue
    }
    const table = tables.get(scope) ?? new Map<string, Binding>()
    const isParameter = isFunction(scope) && scope.id !== node && node.start < (scope.body?.start ?? 0)
    const callable = callableOf(node, isParameter)
    const binding = table.get(node.name) ?? {
      name: node.name,
      declaration: node,
      scope,
      isParameter,
      callable,
      reads: [],
    }
    tables.set(scope, table.set(node.name, binding))
    declarations.set(node, binding)
  }

  const tablesAt = (node: Node) =>
    ancestors(node)
      .map((above) => tables.get(above))
      .filter((table) => table !== undefined)
  const references = new Map<Node, Binding | null>()
  for (const use of uses) {
    const binding =
      tablesAt(use)
        .find((table) => table.has(use.name))
        ?.get(use.name) ?? null
    references.set(use, binding)
    if (!isTarget(use) || use.parent?.type === 'UpdateExpression') binding?.reads.push(use)
  }

  function visibleAt(node: Node): Binding[] {
    const nearest = new Map<string, Binding>()
    for (const binding of tablesAt(node).flatMap((table) => table.values())) {
      if (!nearest.has(binding.name)) nearest.set(binding.name, binding)
    }
    return [...nearest.values()]
  }
  return { references, declarations, visibleAt }
}
