// A control is a blunt edit that knocks out the code which a candidate edits. If the tests pass with that too,
// they only ask for the old code to be gone, and say nothing for what the candidate puts in its place.
import type { ProgramFile } from '../code/program.ts'
import { ancestors, isConditionLeaf, isFunction, isTarget, type Node } from '../code/syntax.ts'
import { type Edit, edited, narrowed } from '../edit.ts'

export interface Control extends Edit {
  kind: 'always-true' | 'always-false' | 'no-value' | 'no-statement'
}

/** The node that the edit changes, and those around it as far as its statement. */
function nodesAround({ syntax }: ProgramFile, edit: Edit): Node[] {
  const { start, end } = narrowed(syntax.text, edit)
  const inner = syntax.nodes.findLast((node) => node.start <= start && end <= node.end)
  const all = inner ? [inner, ...ancestors(inner)] : []
  const last = all.findIndex((node) => isFunction(node) || /(Statement|Declaration)$/.test(node.type))
  return all.slice(0, last + 1)
}

const isTest = (node: Node) =>
  isConditionLeaf(node) || (node.type === 'BinaryExpression' && /^([=!]==?|[<>]=?)$/.test(node.operator))

/** `a.length >= 0`, `a.indexOf(b) < -1`, `a === a` and their like. */
const foregone =
  /\.(length|size) *(>= *0|< *0|(>=?|<=?|[!=]==?) *-1)$|[iI]ndex(Of)?\(.*\) *(>=|<) *-1$|^(.+?) *([=!]==?|[<>]=?) *\6$/

/** Whether the edit leaves a comparison that comes out the same for every input. */
export function isForegone(file: ProgramFile, edit: Edit): boolean {
  const condition = nodesAround(file, edit).find(isTest)
  if (!condition) return false
  const { text } = file.syntax
  const end = condition.end + edit.text.length - (edit.end - edit.start)
  return foregone.test(
    edited(text, edit)
      .slice(condition.start, end)
      .replace(/^!?\((.*)\)$/, '$1'),
  )
}

export function controlsFor(file: ProgramFile, edit: Edit): Control[] {
  const nodes = nodesAround(file, edit)
  const control = (kind: Control['kind'], node: Node | undefined, text: string): Control[] =>
    node ? [{ kind, path: edit.path, start: node.start, end: node.end, text }] : []
  const condition = nodes.find(isTest)
  const value = nodes.find(
    (node) =>
      /Expression$|^Literal$/.test(node.type) ||
      (node.type === 'Identifier' && file.scopes.references.has(node)),
  )
  const statement = nodes.find((node) => node.type === 'ExpressionStatement')
  return [
    ...control('always-true', condition, '(true)'),
    ...control('always-false', condition, '(false)'),
    ...control('no-value', value && value !== condition && !isTarget(value) ? value : undefined, 'undefined'),
    ...control('no-statement', statement, '{}'),
  ]
}
