import type { Binding, Identifier } from '../../../languages/javascript/scopes.ts'
import {
  ancestors,
  contains,
  functionAround,
  isCall,
  isCallee,
  isTarget,
  type Node,
  propertyName,
} from '../code/syntax.ts'
import { parameterNames } from './calls.ts'
import { builtInNames, builtInProperties, isNearMiss, siblingsOf } from './spelling.ts'
import { type Context, isOnly, type Rewrite, replacing } from './template.ts'

const NEAREST_NAMES = 40
const NEAR_CHARACTERS = 300

const correcting = (old: string, text: string) => ({ text, action: `Correct ${old} to ${text}` })

/** It has no value yet where `use` stands. */
function isTooEarly({ declaration, isParameter }: Binding, use: Node): boolean {
  const { parent } = declaration
  if (isParameter || parent?.type !== 'VariableDeclarator') return false
  return parent.end > use.start && functionAround(declaration) === functionAround(use)
}

/** The other arguments of the same call, or the other side of the same operator. */
function peersOf(use: Node): readonly Node[] {
  const { parent } = use
  if (isCall(parent)) return parent.arguments.filter((argument) => argument !== use)
  if (parent?.type === 'MemberExpression')
    return parent.computed ? [parent.object, parent.property].filter((part) => part !== use) : []
  return parent && 'left' in parent && 'right' in parent
    ? [parent.left, parent.right].filter((side) => side !== use)
    : []
}

function expectedName(use: Node, context: Context): string | null | undefined {
  const { parent } = use
  if (isCall(parent))
    return parameterNames(parent, context)?.[parent.arguments.findIndex((argument) => argument === use)]
  if (parent?.type === 'AssignmentExpression' && parent.right === use) return propertyName(parent.left)
  return parent?.type === 'Property' && !parent.computed ? context.source(parent.key) : null
}

const isUsedNear = (binding: Binding | null, use: Node) =>
  binding !== null &&
  [binding.declaration, ...binding.reads].some(
    (other) => other !== use && Math.abs(other.start - use.start) < NEAR_CHARACTERS,
  )

function weighName(use: Identifier, old: Binding | null, other: Binding, context: Context) {
  const peers = peersOf(use).map((peer) => context.source(peer))
  const expected = expectedName(use, context)
  const reading = !isTarget(use)
  const home = functionAround(use)
  const exported =
    !other.isParameter &&
    ancestors(other.declaration)
      .take(3)
      .some(({ type }) => type.startsWith('Export'))
  const unused = reading && other.reads.length === 0 && !exported && !other.callable
  const signs: [holds: boolean, weight: number, clue?: string][] = [
    [old === null && use.name !== 'undefined', 0, `${use.name} is not declared anywhere.`],
    [unused, 2, `${other.name} is declared and never used.`],
    [expected === other.name, 1.5, `It is passed on under the name ${other.name}.`],
    [peers.includes(use.name), 1.5, `${use.name} is written twice there.`],
    [isNearMiss(use.name, other.name), 0.7],
    [siblingsOf(use.name).includes(other.name), 1],
    [home !== undefined && contains(home, other.declaration), 0.7],
    [isUsedNear(other, use) && !isUsedNear(old, use), 1.2],
    [!isUsedNear(other, use) && !unused, -0.7],
    [expected === use.name, -1.5],
    [peers.includes(other.name), -2],
    [reading && old?.reads.length === 1, -2],
    [!isCallee(use) && other.callable !== null && !old?.callable, -1],
    [!reading, -0.5],
    [old === null, -1.5],
  ]
  const held = signs.filter(([holds]) => holds)
  return {
    weight: held.reduce((sum, [, weight]) => sum + weight, 0),
    clue: held.find(([, , clue]) => clue)?.[2],
  }
}

function mayBeCalled({ callable, reads }: Binding, context: Context): boolean {
  return (
    callable !== null ||
    reads.length === 0 ||
    reads.some((read) => isCallee(read) || context.kinds(read).has('function'))
  )
}

export function* otherVariable(node: Node, context: Context): Iterable<Rewrite> {
  const old = context.scopes.references.get(node)
  if (node.type !== 'Identifier' || old === undefined || node.parent?.type === 'ExportSpecifier') return
  const prefix = node.parent?.type === 'Property' && node.parent.shorthand ? `${node.name}: ` : ''
  const visible = context.scopes.visibleAt(node).filter((other) => other !== old && !isTooEarly(other, node))
  const undeclared = old === null && !builtInNames.has(node.name)
  if (undeclared) {
    const clue = `${node.name} is not declared anywhere.`
    for (const name of [...visible.map((other) => other.name), ...builtInNames]) {
      if (isNearMiss(node.name, name)) yield { ...correcting(node.name, name), weight: 4, clue }
    }
  }
  if (old === null) {
    for (const name of siblingsOf(node.name))
      if (builtInNames.has(name)) yield { ...replacing(node.name, name), weight: -0.7, isSibling: true }
    if (!undeclared && node.name !== 'undefined') return
  }
  const options = visible
    .filter((other) => !isCallee(node) || mayBeCalled(other, context))
    .slice(0, NEAREST_NAMES)
  for (const other of options) {
    const { weight, clue } = weighName(node, old, other, context)
    const base = undeclared ? 2 : -0.8 - Math.log(options.length) / 2
    const wording = undeclared && isNearMiss(node.name, other.name) ? correcting : replacing
    yield { ...wording(node.name, other.name), text: prefix + other.name, weight: base + weight, clue }
  }
}

/** A declaration that nothing uses, beside uses of a name that nothing declares. */
export function* misspeltDeclaration(node: Node, { scopes }: Context): Iterable<Rewrite> {
  if (node.type !== 'Identifier' || scopes.references.get(node) !== null || builtInNames.has(node.name))
    return
  for (const { name, reads, declaration } of scopes.visibleAt(node)) {
    if (reads.length > 0 || !isNearMiss(name, node.name)) continue
    const range = { start: declaration.start, end: declaration.start + name.length }
    yield {
      ...correcting(name, node.name),
      range,
      weight: 3,
      clue: `${node.name} is used and never declared.`,
    }
  }
}

function* misspeltProperty(
  name: string,
  range: Node,
  alwaysUndefined: boolean,
  { idioms }: Context,
): Iterable<Rewrite> {
  const uses = (word: string) =>
    (idioms.properties.get(word) ?? 0) +
    (builtInProperties.has(word) ? 3 : 0) +
    Number(idioms.namesInTests.has(word))
  const lonely = uses(name) <= 1
  for (const other of idioms.nearProperties(name)) {
    const weight = (lonely ? 2 : -1.5) + (alwaysUndefined ? 1 : 0) + (uses(other) > uses(name) ? 0.5 : 0)
    const clue = alwaysUndefined
      ? `${name} is undefined in every test.`
      : lonely
        ? `The source has ${name} nowhere else.`
        : undefined
    yield { ...correcting(name, other), range, weight, clue }
  }
}

export function* otherProperty(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type === 'Property' && !node.computed && node.key.type === 'Identifier' && !node.shorthand) {
    yield* misspeltProperty(node.key.name, node.key, false, context)
  }
  const name = propertyName(node)
  if (name === null || node.type !== 'MemberExpression') return
  const range = node.property
  const alwaysUndefined = isOnly(context.kinds(node), 'undefined')
  yield* misspeltProperty(name, range, alwaysUndefined, context)
  for (const sibling of siblingsOf(name))
    yield { ...replacing(name, sibling), range, weight: -0.3, isSibling: true }
  const onSameObject = [...(context.idioms.propertiesOf.get(context.source(node.object)) ?? [])].slice(
    0,
    NEAREST_NAMES,
  )
  const weight = -2.2 - Math.log(onSameObject.length) / 2 + (alwaysUndefined ? 2 : 0)
  for (const other of onSameObject) if (other !== name) yield { ...replacing(name, other), range, weight }
}

export function* misspeltMethod(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type !== 'MethodDefinition' && node.type !== 'PropertyDefinition') return
  if (node.key.type === 'Identifier' && !node.computed)
    yield* misspeltProperty(node.key.name, node.key, false, context)
}
