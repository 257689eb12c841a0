// Finds a module's declarations, with the expression by which the module itself can reach each function.
import {
  type FunctionNode,
  isFunction,
  type Node,
  type NodeOf,
  type SyntaxTree,
  unwrapped,
} from '../javascript/syntax-tree.ts'
import { type Role, TOP_LEVEL } from './declaration.ts'
import { type Factory, factoryOf } from './javascript-factories.ts'
import { keyOf, pathOf } from './javascript-names.ts'

export type Scope = NodeOf<'Program' | 'BlockStatement'>

export interface Site {
  name: string
  word: string
  owner: string | null
  /** What its fingerprint is taken of. */
  nodes: Node[]
  scope: Scope
  /** The expression that gives it, or for a method its class. */
  access: string
  function?: { node: FunctionNode; role: Role }
  /** The factory that it is, or is a method of. */
  factory?: Factory
  isImport?: true
  /** An expression or a declaration that has no name until one is put in. */
  unnamed?: Node
}

export const DEFAULT_EXPORT = '__countersignDefault'

/** The bodies of a function that is called where it stands, and of the factories that it is given. */
function wrapperBodies(expression: Node): Scope[] {
  const call = expression.type === 'UnaryExpression' ? expression.argument : expression
  if (call.type !== 'CallExpression') return []
  const callee = call.callee.type === 'MemberExpression' ? call.callee.object : call.callee
  if (!isFunction(callee)) return []
  return [callee, ...call.arguments].flatMap((each) =>
    isFunction(each) && each.body?.type === 'BlockStatement' ? [each.body] : [],
  )
}

const doesNotRun = /^(TS(TypeAlias|Interface)Declaration|TSDeclareFunction|EmptyStatement)$/

class Finder {
  readonly sites: Site[] = []
  #scope!: Scope

  #add(name: string, access: string, nodes: Node[], more: Partial<Site> = {}): void {
    const word = name.split('.').at(-1)!
    this.sites.push({ name, word, owner: null, nodes, scope: this.#scope, access, ...more })
  }

  #class(name: string, access: string, node: NodeOf<'ClassDeclaration' | 'ClassExpression'>): void {
    const rest: Node[] = [...(node.superClass ? [node.superClass] : []), ...node.decorators]
    let maker: FunctionNode | undefined
    for (const member of node.body.body) {
      const key = 'key' in member && keyOf(member)
      const value = 'value' in member && member.value && unwrapped(member.value)
      const kind = member.type === 'MethodDefinition' ? member.kind : 'method'
      if (member.type === 'MethodDefinition' && !member.value.body) continue
      if (!key || !value || !('static' in member)) rest.push(member)
      else if (!isFunction(value)) {
        if (member.static) this.#add(`${name}.${key}`, `${access}.${key}`, [member])
        else rest.push(member)
      } else if (kind === 'constructor') maker = value
      else {
        const role = ({ get: 'getter', set: 'setter', method: 'method' } as const)[kind]
        const isReachable = !key.startsWith('#') && (!member.static || role === 'method')
        this.#add(
          `${name}.${key}${role === 'setter' ? ' (setter)' : ''}`,
          member.static ? `${access}.${key}` : access,
          [member],
          {
            word: key,
            owner: member.static ? null : name,
            ...(isReachable && { function: { node: value, role: member.static ? 'function' : role } }),
          },
        )
      }
    }
    this.#add(`new ${name}`, access, [node.body, ...rest, ...(maker ? [maker] : [])], {
      word: name,
      owner: name,
      ...(maker && { function: { node: maker, role: 'constructor' } }),
    })
  }

  #value(access: string, given: Node, whole: Node): void {
    const value = unwrapped(given)
    const own = 'id' in value && value.id?.type === 'Identifier' ? value.id.name : 'default'
    const isMain = ['module.exports', 'exports', DEFAULT_EXPORT].includes(access)
    const name = isMain ? own : access.replace(/^(module\.)?exports\./, '').replace('.prototype.', '.')
    const owner = /^(.+)\.prototype\.[^.]+$/.exec(access)?.[1]
    if (value.type === 'AssignmentExpression' && pathOf(value.left))
      this.#value(isMain || /exports\./.test(access) ? pathOf(value.left)! : access, value.right, whole)
    else if (isFunction(value) && owner)
      this.#add(name, owner, [value], { owner, function: { node: value, role: 'method' } })
    else if (isFunction(value))
      this.#add(name, access, [value], { function: { node: value, role: 'function' } })
    else if (value.type === 'ClassExpression' || value.type === 'ClassDeclaration')
      this.#class(name, access, value)
    else if (value.type === 'ObjectExpression' && (isMain || value.properties.some(isMethod))) {
      const rest = value.properties.filter((property) => {
        const key = property.type === 'Property' && property.kind === 'init' && keyOf(property)
        if (key) this.#value(`${access}.${key}`, property.value, property)
        return !key
      })
      if (rest.length > 0 || !isMain) this.#add(name, access, [{ ...value, properties: rest }])
    } else if (value.type === 'Identifier' && (isMain || /exports\./.test(access)))
      this.#add(`export ${name}`, access, [value], { word: name })
    else {
      const isImport = /^require$/.test(rootCalleeOf(value))
      this.#add(name, access, [isImport ? whole : value], isImport ? { isImport } : {})
    }
  }

  #variable(declarator: NodeOf<'VariableDeclarator'>): void {
    const { id, init } = declarator
    if (id.type === 'Identifier')
      return init ? this.#value(id.name, init, declarator) : this.#add(id.name, id.name, [id])
    if (id.type !== 'ObjectPattern' || !init) return this.#add(TOP_LEVEL, '', [declarator])
    for (const property of id.properties) {
      const bound = property.type === 'Property' ? property.value : property.argument
      const name = pathOf(bound.type === 'AssignmentPattern' ? bound.left : bound) ?? TOP_LEVEL
      this.#add(name, name, [property, init], rootCalleeOf(init) === 'require' ? { isImport: true } : {})
    }
  }

  #expression(node: Node): void {
    if (node.type === 'SequenceExpression') return node.expressions.forEach((each) => this.#expression(each))
    const access = node.type === 'AssignmentExpression' && node.operator === '=' && pathOf(node.left)
    if (access) return this.#value(access, node.right, node)
    const bodies = wrapperBodies(node)
    if (bodies.length === 0) this.#add(TOP_LEVEL, '', [node])
    for (const body of bodies) this.enter(body)
  }

  #statement(node: Node): void {
    if (('declare' in node && node.declare) || doesNotRun.test(node.type)) return
    switch (node.type) {
      case 'ImportDeclaration':
        if (node.specifiers.length === 0) this.#add(TOP_LEVEL, '', [node])
        for (const each of node.importKind === 'type' ? [] : node.specifiers)
          this.#add(each.local.name, '', [each, node.source], { isImport: true })
        return
      case 'ExportNamedDeclaration':
        if (node.declaration) return this.#statement(node.declaration)
        for (const each of node.exportKind === 'type' ? [] : node.specifiers) {
          const word = keyOf({ key: each.exported, computed: false }) ?? ''
          this.#add(`export ${word}`, '', [each, ...(node.source ? [node.source] : [])], { word })
        }
        return
      case 'ExportAllDeclaration':
        if (node.exportKind === 'type') return
        return this.#add(`export * from ${node.source.raw}`, '', [node])
      case 'ExportDefaultDeclaration': {
        const { declaration } = node
        if (declaration.type.endsWith('Declaration') && 'id' in declaration && declaration.id)
          return this.#statement(declaration)
        const first = this.sites.length
        this.#value(DEFAULT_EXPORT, declaration, node)
        for (const site of this.sites.slice(first)) site.unnamed = declaration
        return
      }
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
        return this.#value(node.id!.name, node, node)
      case 'TSEnumDeclaration':
        return this.#add(node.id.name, node.id.name, [node])
      case 'VariableDeclaration':
        return node.declarations.forEach((each) => this.#variable(each))
      case 'ExpressionStatement':
        return node.directive ? undefined : this.#expression(node.expression)
      default:
        this.#add(TOP_LEVEL, '', [node])
    }
  }

  enter(scope: Scope): void {
    const outer = this.#scope
    this.#scope = scope
    for (const statement of scope.body) this.#statement(statement)
    this.#scope = outer
  }
}

const isMethod = (property: Node) => property.type === 'Property' && isFunction(unwrapped(property.value))

function rootCalleeOf(node: Node): string {
  if (node.type === 'MemberExpression') return rootCalleeOf(node.object)
  return node.type === 'CallExpression' ? (pathOf(node.callee) ?? '') : ''
}

function withItsMethods(site: Site): Site[] {
  const { name, access, scope, function: own } = site
  const factory = own?.role === 'function' && !name.includes('.') && factoryOf(own.node)
  if (!factory) return [site]
  const shared = { owner: name, access, scope, factory }
  return [
    { ...site, ...shared },
    ...[...factory.methods].map(([word, node]): Site => ({
      ...shared,
      name: `${name}.${word}`,
      word,
      nodes: [node],
      function: { node, role: 'method' },
    })),
  ]
}

export const isFactorySite = (site: Site): boolean => !!site.factory && site.function?.role === 'function'

export function sitesIn({ program }: SyntaxTree): Site[] {
  const finder = new Finder()
  finder.enter(program)
  const owners = new Set(finder.sites.map(({ owner }) => owner))
  // A function with methods on its prototype is a constructor.
  return finder.sites.flatMap((site) =>
    site.function?.role === 'function' && owners.has(site.access)
      ? {
          ...site,
          name: `new ${site.name}`,
          owner: site.access,
          function: { ...site.function, role: 'constructor' },
        }
      : withItsMethods(site),
  )
}
