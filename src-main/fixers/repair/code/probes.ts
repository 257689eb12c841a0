// Coverage comes from probes written into the source. Unlike V8's own counters they survive any compiler
// that a runner puts in between, can be told apart per test, and also see the kind of each value.
import type { Scopes } from '../../../languages/javascript/scopes.ts'
import {
  isBareBody,
  isCallee,
  isCondition,
  isTarget,
  type Node,
  statementsIn,
  type Syntax,
  withParentheses,
} from './syntax.ts'

/** `statement` and `branch` record that code was reached; `value` records what an expression gave. */
export interface Probe {
  role: 'statement' | 'branch' | 'value'
  node: Node
}

const isDirective = (node: Node) => 'directive' in node && typeof node.directive === 'string'

function isStatement(node: Node): boolean {
  if (/^(Import|Function|ExportAll)Declaration$/.test(node.type) || isDirective(node)) return false
  const listed = /(Statement|Declaration)$/.test(node.type) && statementsIn(node.parent).length > 0
  return listed || isBareBody(node)
}

function isBranch(node: Node): boolean {
  const { parent } = node
  if (parent?.type === 'LogicalExpression') return parent.right === node
  if (parent?.type === 'ConditionalExpression') return parent.test !== node
  return parent?.type === 'ArrowFunctionExpression' && parent.expression && parent.body === node
}

/** A call around it would cut an optional chain short, or change what `new` or a tag applies to. */
function mustStayInChain(node: Node): boolean {
  const { parent } = node
  if (parent?.type === 'ChainExpression') return true
  if (parent?.type === 'NewExpression') return parent.callee === node
  if (parent?.type === 'TaggedTemplateExpression' || parent?.type === 'Decorator') return true
  const continues =
    parent?.type === 'TSNonNullExpression' ||
    isCallee(node) ||
    (parent?.type === 'MemberExpression' && parent.object === node)
  return continues && mustStayInChain(parent as Node)
}

function isValue(node: Node, { references }: Scopes): boolean {
  const { parent } = node
  if (!parent || isTarget(node) || isCallee(withParentheses(node)) || mustStayInChain(node)) return false
  if (node.type === 'Identifier') {
    const spelledOut = !(parent.type === 'Property' && parent.shorthand) && !parent.type.startsWith('Export')
    return spelledOut && Boolean(references.get(node))
  }
  if (node.type === 'CallExpression') {
    // Node finds a CommonJS file's re-exports by reading for `require(...)`.
    return (
      node.callee.type !== 'Super' && !(node.callee.type === 'Identifier' && node.callee.name === 'require')
    )
  }
  if (node.type === 'MemberExpression')
    return !(node.object.type === 'Identifier' && node.object.name === 'module')
  return node.type === 'BinaryExpression' || (node.type === 'ChainExpression' && isCondition(node))
}

export function probesOf(syntax: Syntax, scopes: Scopes): Probe[] {
  return syntax.nodes.flatMap((node): Probe[] => [
    ...(isStatement(node) ? [{ role: 'statement' as const, node }] : []),
    ...(isBranch(node) ? [{ role: 'branch' as const, node }] : []),
    ...(isValue(node, scopes) ? [{ role: 'value' as const, node }] : []),
  ])
}

function wrapper({ role, node }: Probe, id: number): [string, string] {
  if (role === 'value') return [` __probe(${id},`, ')']
  if (role === 'branch') return [`(__probe(${id}),`, ')']
  return isBareBody(node) ? [`{__probe(${id});`, '}'] : [`__probe(${id});`, '']
}

// Declared last and hoisted, so that no line moves.
const runtime = `
function __probe(id, value) { globalThis.process?.countersignProbe?.(id, value, globalThis); return value }
`

/** The file with its probes in place, numbered from `firstId`. */
export function probedText({ text }: Syntax, probes: readonly Probe[], firstId: number): string {
  const insertions = probes.flatMap((probe, index) => {
    const [open, close] = wrapper(probe, firstId + index)
    // Probes come parents first, so at one offset the inner ones close first and open last.
    return [
      { at: probe.node.start, order: index + 1, text: open },
      { at: probe.node.end, order: -index - 1, text: close },
    ]
  })
  insertions.sort((a, b) => a.at - b.at || a.order - b.order)
  const pieces = insertions.map(
    ({ at, text: added }, index) => text.slice(insertions[index - 1]?.at ?? 0, at) + added,
  )
  return pieces.join('') + text.slice(insertions.at(-1)?.at ?? 0) + runtime
}
