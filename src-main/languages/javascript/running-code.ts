// What is left of a file when it runs, and which pieces of that run as a whole.
import { visitorKeys } from 'oxc-parser'
import type { Atom } from '../atoms.ts'
import { lineIndex } from '../line-index.ts'
import { within } from './parse.ts'
import { isFunction, type Node, type SyntaxTree } from './syntax-tree.ts'

const wrapper = /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|TSParameterProperty)$/
const emitted =
  /^TS(Enum(Declaration|Body|Member)|Module(Declaration|Block)|ExportAssignment|ImportEquals\w+)$/

function isErased(node: Node): boolean {
  if ('declare' in node && node.declare) return true
  if ('importKind' in node && node.importKind === 'type') return true
  if ('exportKind' in node && node.exportKind === 'type') return true
  switch (node.type) {
    case 'EmptyStatement':
    case 'JSXEmptyExpression':
      return true
    case 'JSXText':
      return node.value.trim() === ''
    case 'PropertyDefinition':
      return !node.value && node.decorators.length === 0
    case 'MethodDefinition':
      return !node.value.body
    case 'ExportDefaultDeclaration':
      return isErased(node.declaration)
    case 'ExportNamedDeclaration':
      return node.declaration ? isErased(node.declaration) : node.specifiers.every(isErased)
    case 'TSModuleDeclaration':
      return !node.body || ('body' in node.body && node.body.body.every(isErased))
    default:
      return node.type.startsWith('TS') && !wrapper.test(node.type) && !emitted.test(node.type)
  }
}

/** In source order, parents first. TypeScript also drops an import that only types use. */
function runningNodes({ path, program }: SyntaxTree, without: readonly Node[] = []): Node[] {
  if (/\.d\.[cm]?ts$/.test(path)) return []
  const nodes = within(program, (node) => !isErased(node) && !without.includes(node))
  if (!/\.[cm]?tsx?$/.test(path)) return nodes
  const used = new Set(
    nodes.flatMap((node) =>
      node.type.endsWith('Identifier') && 'name' in node && !node.parent?.type.startsWith('Import')
        ? [node.name]
        : [],
    ),
  )
  const isForTypes = (node: Node): boolean =>
    node.type === 'ImportDeclaration'
      ? node.specifiers.length > 0 && node.specifiers.every(isForTypes)
      : (node.type === 'ImportSpecifier' ||
          node.type === 'ImportDefaultSpecifier' ||
          node.type === 'ImportNamespaceSpecifier') &&
        !used.has(node.local.name)
  return within(program, (node) => !isErased(node) && !isForTypes(node))
}

/** These only hold others, and a formatter may add or drop them. */
const isTransparent = (node: Node) =>
  wrapper.test(node.type) ||
  /^(Program|BlockStatement|ClassBody|TSEnumBody|TSModuleBlock|JSXExpressionContainer|JSXClosing\w+)$/.test(
    node.type,
  ) ||
  node.parent?.type === 'JSXClosingElement'

const traits = ['operator', 'kind', 'prefix', 'async', 'generator', 'computed', 'static', 'delegate', 'await']

function labelOf(node: Node): string {
  const isKey = node.parent && 'key' in node.parent && node.parent.key === node
  if (node.type === 'Literal')
    return `${isKey ? 'name' : typeof node.value} ${String(node.value ?? node.raw)}`
  if ('name' in node && typeof node.name === 'string') return `name ${node.name}`
  const fields = node as unknown as Record<string, unknown>
  const isOptional = /^(Member|Call)Expression$/.test(node.type) && fields.optional
  return [node.type, isOptional, ...traits.map((trait) => fields[trait])].filter(Boolean).join(' ')
}

/** Each word or line of a text that may cover several lines, with its offset. */
function piecesOf(node: Node, tree: SyntaxTree): [string, number][] {
  if (node.type !== 'JSXText' && node.type !== 'TemplateElement') return [[labelOf(node), node.start]]
  const pattern = node.type === 'JSXText' ? /\S+/g : /[^\r\n]+|\n/g
  return [...tree.source(node).matchAll(pattern)].map(({ 0: text, index }) => [text, node.start + index])
}

const isLeaf = (node: Node) =>
  /^(\w*Identifier|Literal|ThisExpression|Super|TemplateElement|JSXText)$/.test(node.type)

export function javaScriptAtoms(tree: SyntaxTree, without: readonly Node[] = []): Atom[] {
  const place = lineIndex(tree.text)
  const atoms: Atom[] = []
  const open: Node[] = []
  const closeUpTo = (parent: Node | null | undefined) => {
    while (open.length > 0 && open.at(-1) !== parent) {
      const node = open.pop()!
      if (!isTransparent(node) && !isLeaf(node) && visitorKeys[node.type]?.length)
        atoms.push({ text: 'end', line: place(node.end - 1).line, role: 'mark' })
    }
  }
  for (const node of runningNodes(tree, without)) {
    closeUpTo(node.parent)
    open.push(node)
    const { parent } = node
    const isOtherBranch =
      parent?.type === 'IfStatement'
        ? parent.alternate === node
        : parent?.type === 'TryStatement' && parent.finalizer === node
    if (isOtherBranch) atoms.push({ text: 'else', line: place(node.start).line, role: 'mark' })
    if (isTransparent(node)) continue
    const top = open[1]
    const role = top?.type === 'ImportDeclaration' && top.specifiers.length > 0 ? 'import' : 'code'
    for (const [text, offset] of piecesOf(node, tree)) atoms.push({ text, line: place(offset).line, role })
  }
  closeUpTo(null)
  return atoms
}

/** It has run if the code at any of its offsets has. */
export interface Unit {
  lines: Set<number>
  offsets: number[]
}

/** Whether the node may be passed over although the code around it runs. */
function startsUnit(node: Node): boolean {
  const { parent } = node
  switch (parent?.type) {
    case 'ConditionalExpression':
      return parent.test !== node
    case 'LogicalExpression':
      return parent.right === node
    case 'PropertyDefinition':
      return parent.value === node
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
      return 'body' in parent && parent.body === node && node.type !== 'BlockStatement'
    default:
      return /^(?!Block)\w+(Statement|Declaration)$|^(SwitchCase|CatchClause)$/.test(node.type)
  }
}

/**
 * The statements, branches and functions. A function's heading runs when the function is called. What is in no
 * unit, as an import is, runs when the file is loaded.
 */
export function unitsOf(tree: SyntaxTree): Unit[] {
  const place = lineIndex(tree.text)
  const unitOf = new Map<Node | null | undefined, Unit | undefined>()
  const units: Unit[] = []
  const inHeading = new Set<Node | null | undefined>()
  for (const node of runningNodes(tree)) {
    const outer = unitOf.get(node.parent)
    const isTop = node.parent?.type === 'Program' && /^(Import|Export|Class)|^TS/.test(node.type)
    const isOwn = isFunction(node) || (!isTop && startsUnit(node))
    const unit = isOwn ? { lines: new Set<number>(), offsets: [] } : outer
    unitOf.set(node, unit)
    if (!unit) continue
    if (isOwn) units.push(unit)
    const { parent } = node
    const isBody = parent && (isFunction(parent) || parent.type === 'CatchClause') && parent.body === node
    if (isBody) unit.offsets.push(node.start)
    if (isTransparent(node)) continue
    for (const [, offset] of piecesOf(node, tree)) unit.lines.add(place(offset).line)
    // Code that names or exports a function is mapped to its heading, and runs without it.
    const isInHeading = !isOwn && ((parent && isFunction(parent) && !isBody) || inHeading.has(parent))
    if (isInHeading) inHeading.add(node)
    const isCatch = node.type === 'CatchClause' || parent?.type === 'CatchClause'
    if (isFunction(node) || isInHeading || isCatch) continue
    unit.offsets.push(node.start)
    // What holds a unit has run if that has. Tools often leave a keyword out of a source map.
    if (isOwn) outer?.offsets.push(node.start)
  }
  return units
}
