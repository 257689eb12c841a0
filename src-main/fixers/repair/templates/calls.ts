import { isCall, isCallee, isCondition, type Node, type NodeOf, propertyName } from '../code/syntax.ts'
import { brief, type Context, exchanged, isOnly, type Rewrite } from './template.ts'

type Call = NodeOf<'CallExpression' | 'NewExpression'>

/** The callee's parameter names, where the file declares it. */
export function parameterNames({ callee }: Call, { scopes }: Context): (string | null)[] | undefined {
  return scopes.references.get(callee)?.callable?.params.map((parameter) => {
    const bare = parameter.type === 'AssignmentPattern' ? parameter.left : parameter
    return bare.type === 'Identifier' ? bare.name : null
  })
}

const nameOf = (node: Node) => (node.type === 'Identifier' ? node.name : propertyName(node))

export function* swappedArguments(node: Node, context: Context): Iterable<Rewrite> {
  if (!isCall(node)) return
  const parameters = parameterNames(node, context) ?? []
  const fits = (argument: Node, place: number) =>
    Number(nameOf(argument) !== null && nameOf(argument) === parameters[place])
  for (const [i, first] of node.arguments.entries()) {
    for (const [j, second] of node.arguments.entries()) {
      if (j <= i || j > i + 3) continue
      const gain = fits(first, j) + fits(second, i) - fits(first, i) - fits(second, j)
      const clue =
        gain > 0
          ? `${brief(context.source(node.callee))} names its parameters in the other order.`
          : undefined
      const swap = exchanged(first, second, context)
      const byPlace = `Swap arguments ${i + 1} and ${j + 1} of ${brief(context.source(node.callee))}`
      yield {
        ...swap,
        action: swap.action.length > byPlace.length ? byPlace : swap.action,
        weight: (j === i + 1 ? -0.3 : -1.5) + 1.2 * gain,
        clue,
      }
    }
  }
}

export function* missingArgument(node: Node, context: Context): Iterable<Rewrite> {
  if (node.type !== 'CallExpression') return
  const last = node.arguments.at(-1)
  const at = last?.end ?? node.end - 1
  const callee = brief(context.source(node.callee))
  const adding = (text: string) => ({
    range: { start: at, end: at },
    text: (last ? ', ' : '') + text,
    action: `Pass ${text} to ${callee}`,
  })
  if (!last && /^(sort|toSorted)$/.test(propertyName(node.callee) ?? '')) {
    yield {
      ...adding('(a, b) => a - b'),
      weight: 0,
      clue: 'Without a comparison, numbers are sorted as text.',
    }
  }
  const parameters = parameterNames(node, context)
  const wanted = parameters?.[node.arguments.length]
  if (parameters && wanted === undefined) return
  for (const { name, isParameter, reads } of context.scopes.visibleAt(node)) {
    if (name === wanted)
      yield { ...adding(name), weight: 0, clue: `${callee} takes ${name}, which is at hand.` }
    else if (isParameter && reads.length === 0)
      yield { ...adding(name), weight: -1, clue: `${name} is never used.` }
  }
}

export function* missingCall(node: Node, context: Context): Iterable<Rewrite> {
  if (isCallee(node) || !isOnly(context.kinds(node), 'function') || nameOf(node) === null) return
  if (
    isCondition(node) ||
    /^(BinaryExpression|TemplateLiteral|ReturnStatement|ExpressionStatement)$/.test(node.parent?.type ?? '')
  ) {
    const text = context.source(node)
    yield {
      text: `${text}()`,
      weight: -1,
      action: `Call ${brief(text)}`,
      clue: `${brief(text)} is a function, and is used as a value.`,
    }
  }
}
