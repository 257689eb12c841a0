// One-line faults of the kinds in injected.json. It shares no code with the repair templates.
import { type Node, parseSync, Visitor, type VisitorObject, visitorKeys } from 'oxc-parser'
import type { Fault } from './cases.ts'

export interface Mutation extends Omit<Fault, 'file'> {
  kind: string
}

const pairs = (text: string) =>
  new Map(
    text.split(' ').flatMap((pair) => [pair.split(':'), pair.split(':').reverse()] as [string, string][]),
  )

const operators = {
  comparison: pairs('===:!== ==:!= <:<= >:>='),
  arithmetic: pairs('+:- *:/'),
  logic: pairs('&&:||'),
}
const siblings = pairs(
  'slice:splice push:unshift pop:shift map:forEach some:every indexOf:lastIndexOf min:max toLowerCase:toUpperCase',
)

function* mutationsOf(node: Node, source: string, parameters: string[]): Generator<Mutation> {
  const text = (part: { start: number; end: number }) => source.slice(part.start, part.end)
  const change = (kind: string, part: { start: number; end: number }, to: string) => ({
    kind,
    offset: part.start,
    from: text(part),
    to,
  })
  if (node.type === 'BinaryExpression' || node.type === 'LogicalExpression') {
    const offset = source.indexOf(node.operator, node.left.end)
    for (const [kind, table] of Object.entries(operators)) {
      const to = table.get(node.operator)
      if (to) yield { kind, offset, from: node.operator, to }
    }
    if (node.operator === '&&' && node.left.type === 'Identifier')
      yield change('missing guard', node, text(node.right))
  }
  if (node.type === 'UnaryExpression' && node.operator === '!')
    yield change('negation', node, text(node.argument))
  if (node.type === 'Literal' && typeof node.value === 'number')
    yield change('constant', node, String(node.value + 1))
  if (node.type === 'Literal' && typeof node.value === 'boolean')
    yield change('constant', node, String(!node.value))
  if (node.type === 'ReturnStatement' && node.argument)
    yield change('missing return', { start: node.start, end: node.argument.start }, '')
  if (node.type === 'MemberExpression' && !node.computed) {
    const name = text(node.property)
    if (name.length > 3) yield change('typo', node.property, name.replace(/(.)(.)$/, '$2$1'))
    const sibling = siblings.get(name)
    if (sibling) yield change('sibling method', node.property, sibling)
  }
  if (node.type === 'CallExpression') {
    const [first, second] = node.arguments
    if (first && second)
      yield change(
        'swapped arguments',
        { start: first.start, end: second.end },
        `${text(second)}, ${text(first)}`,
      )
    for (const argument of node.arguments.filter(({ type }) => type === 'Identifier')) {
      for (const name of parameters) yield change('wrong name', argument, name)
    }
  }
}

/** Every fault that stays on one line and still parses. */
export function mutate(source: string): Mutation[] {
  const mutations: Mutation[] = []
  const functions: { end: number; names: string[] }[] = []
  const visit = (node: Node) => {
    if ('params' in node) {
      functions.push({
        end: node.end,
        names: node.params.flatMap((each) => (each.type === 'Identifier' ? each.name : [])),
      })
    }
    mutations.push(
      ...mutationsOf(
        node,
        source,
        functions.flatMap(({ end, names }) => (end >= node.end ? names : [])),
      ),
    )
  }
  const everyType = Object.fromEntries(Object.keys(visitorKeys).map((type) => [type, visit]))
  new Visitor(everyType as VisitorObject).visit(parseSync('source.js', source).program)
  return mutations.filter(({ offset, from, to }) => {
    const mutated = source.slice(0, offset) + to + source.slice(offset + from.length)
    return from !== to && !from.includes('\n') && parseSync('source.js', mutated).errors.length === 0
  })
}
