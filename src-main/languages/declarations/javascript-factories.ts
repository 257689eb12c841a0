// A factory returns an object whose methods are closures. It is compared as a class would be.
import { within } from '../javascript/parse.ts'
import { type FunctionNode, isFunction, type Node, unwrapped } from '../javascript/syntax-tree.ts'
import { keyOf, pathOf } from './javascript-names.ts'

export interface Factory {
  /** The expression that it returns. */
  result: Node
  methods: Map<string, FunctionNode>
  /** Its methods write to its variables, so an answer may depend on the calls before it. */
  hasState: boolean
}

/** By its name, what each variable and function of a body is first given. */
function localsIn(statements: readonly Node[]): Map<string, Node | null> {
  return new Map(
    statements.flatMap((node): [string, Node | null][] => {
      if (node.type === 'FunctionDeclaration') return [[node.id!.name, node]]
      if (node.type !== 'VariableDeclaration') return []
      return node.declarations.flatMap(({ id, init }) =>
        id.type === 'Identifier' ? [[id.name, init && unwrapped(init)]] : [],
      )
    }),
  )
}

function propertiesOf(object: Node | null | undefined): [key: string | null, value: Node][] {
  if (object?.type !== 'ObjectExpression') return []
  return object.properties.flatMap((each) =>
    each.type === 'Property' && each.kind === 'init' ? [[keyOf(each), each.value]] : [],
  )
}

function assignedTo(name: string, statements: readonly Node[]): [key: string | null, value: Node][] {
  return statements.flatMap((node) => {
    if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression') return []
    const [object, key, ...deeper] = pathOf(node.expression.left)?.split('.') ?? []
    return object === name && key && deeper.length === 0 ? [[key, node.expression.right]] : []
  })
}

const rootOf = (node: Node): string | null =>
  node.type === 'MemberExpression'
    ? rootOf(node.object)
    : node.type === 'ThisExpression'
      ? 'this'
      : pathOf(node)

/** What a node may write to. A call of one of the object's own methods is judged in that method. */
function writtenBy(node: Node, self: string | null): string | null {
  if (node.type === 'AssignmentExpression') return rootOf(node.left)
  if (node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete'))
    return rootOf(node.argument)
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return null
  const { object, property } = node.callee
  if (/^(bind|call|apply)$/.test(pathOf(property) ?? '')) return null
  return object.type !== 'MemberExpression' && rootOf(object) === self ? null : rootOf(object)
}

export function factoryOf(node: FunctionNode): Factory | null {
  const { body, params } = node
  if (!body || node.async || node.generator) return null
  const statements = body.type === 'BlockStatement' ? body.body : []
  const result =
    body.type === 'BlockStatement'
      ? statements.find((each) => each.type === 'ReturnStatement')?.argument
      : body
  if (!result) return null
  const locals = localsIn(statements)
  const self = pathOf(unwrapped(result))
  if (self && !locals.has(self)) return null
  const members = self
    ? [...propertiesOf(locals.get(self)), ...assignedTo(self, statements)]
    : propertiesOf(unwrapped(result))
  const methods = new Map<string, FunctionNode>()
  for (const [key, given] of members) {
    const value = given.type === 'Identifier' ? locals.get(given.name) : unwrapped(given)
    if (key && /^[a-z_$]/i.test(key) && value && isFunction(value) && ![...methods.values()].includes(value))
      methods.set(key, value)
  }
  if (methods.size === 0) return null
  const variables = new Set([...locals.keys(), ...params.flatMap((each) => within(each).map(pathOf)), 'this'])
  variables.delete(null)
  const hasState = within(body)
    .filter(isFunction)
    .some((inner) => within(inner).some((each) => variables.has(writtenBy(each, self))))
  return { result, methods, hasState }
}
