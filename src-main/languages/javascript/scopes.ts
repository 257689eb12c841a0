// oxc-walker may be typed by another release of the parser's node types, hence the casts.
import { isReferenceIdentifier, ScopeTracker, type ScopeTrackerNode } from 'oxc-walker'
import {
  ancestors,
  type FunctionNode,
  isFunction,
  isTarget,
  type Node,
  type NodeOf,
  runs,
  type SyntaxTree,
} from './syntax-tree.ts'

export type Identifier = NodeOf<'Identifier'>

export interface Binding {
  name: string
  declaration: Identifier
  isParameter: boolean
  /** The function that it names, where the declaration shows one. */
  callable: FunctionNode | null
  reads: Identifier[]
  /** Where it is declared or assigned. */
  writes: Identifier[]
}

export interface Scopes {
  /** Every use of a name, with what it refers to: null for a global or a mistake. */
  references: Map<Node, Binding | null>
  declarations: Map<Node, Binding>
  /** The names that could be written at `node`, nearest first. */
  visibleAt(node: Node): Binding[]
}

/** Keeps what the library finds by the node that opens each scope, so that it can be asked after the walk. */
class Tracker extends ScopeTracker {
  readonly tables = new Map<Node, Map<string, Binding>>()
  readonly declarations = new Map<Node, Binding>()

  constructor(nodes: Node[]) {
    super()
    const open: Node[] = []
    for (const node of nodes) {
      while (open.length > 0 && open.at(-1) !== node.parent) this.processNodeLeave(open.pop() as never)
      open.push(node)
      // `declare const process` leaves the global in place.
      if (runs(node) || node.type === 'TSModuleBlock') this.processNodeEnter(node as never)
    }
  }

  protected override declareIdentifier(
    name: string,
    found: ScopeTrackerNode,
    { value }: { value?: boolean } = { value: true },
  ) {
    const node = found.node as unknown as Node
    const declaration = ('local' in node ? node.local : 'id' in node ? node.id : node) as Identifier
    if (!value || this.declarations.has(declaration)) return
    const scope = this.scopeOwnerStack.findLast(
      (_, depth) => this.getScopeKeyAt(depth) === found.scope,
    ) as never
    const table = this.tables.get(scope) ?? new Map<string, Binding>()
    const isParameter = found.type === 'FunctionParam'
    const given =
      declaration.parent?.type === 'VariableDeclarator' ? declaration.parent.init : declaration.parent
    const callable = given && !isParameter && isFunction(given) ? given : null
    const binding = table.get(name) ?? { name, declaration, isParameter, callable, reads: [], writes: [] }
    binding.writes.push(declaration)
    this.tables.set(scope, table.set(name, binding))
    this.declarations.set(declaration, binding)
  }
}

export function scopesOf({ nodes }: SyntaxTree): Scopes {
  const { tables, declarations } = new Tracker(nodes)
  const tablesAt = (node: Node) =>
    ancestors(node)
      .map((above) => tables.get(above))
      .filter((table) => table !== undefined)

  const references = new Map<Node, Binding | null>()
  for (const use of nodes) {
    if (
      use.type !== 'Identifier' ||
      declarations.has(use) ||
      !isReferenceIdentifier(use as never, use.parent as never)
    )
      continue
    const binding =
      tablesAt(use)
        .find((table) => table.has(use.name))
        ?.get(use.name) ?? null
    references.set(use, binding)
    if (isTarget(use)) binding?.writes.push(use)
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
