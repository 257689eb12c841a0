import { isBareBody, isCondition, type Node, type NodeOf, withoutParentheses } from '../code/syntax.ts'
import { brief, type Context, isOnly, lineBreakAt, type Rewrite } from './template.ts'

const WEIGHT = -1

const removing = (condition: Node, context: Context) => ({
  weight: WEIGHT,
  action: `Remove the condition ${brief(context.source(withoutParentheses(condition)))}`,
  removes: { start: condition.start, end: condition.end },
})

/** The body of an `if`, as it would be written in the place of that `if`. */
function unwrapped(node: NodeOf<'IfStatement'>, context: Context): string {
  const body = context.source(node.consequent)
  // Indentation inside a template literal is part of its value.
  if (node.consequent.type !== 'BlockStatement' || isBareBody(node) || body.includes('`')) return body
  const [first = node] = node.consequent.body
  const inner = body.slice(1, -1).trim()
  return inner.replaceAll(lineBreakAt(context.syntax, first), lineBreakAt(context.syntax, node))
}

/** A condition that should not be there. What it guarded stays, and runs without it. */
export function* needlessCondition(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type === 'LogicalExpression' && node.operator !== '??') {
    // In `a || b`, either side may be a value and no condition at all.
    const onlyDecides = isCondition(node) || isOnly(context.kinds(node.right), 'true', 'false')
    if (onlyDecides) yield { ...removing(node.right, context), text: context.source(node.left) }
    if (onlyDecides || node.operator === '&&')
      yield { ...removing(node.left, context), text: context.source(node.right) }
  }
  if (node.type === 'IfStatement' && !node.alternate)
    yield { ...removing(node.test, context), text: unwrapped(node, context) }
}
