// What the project's own source usually says. From the tests, templates learn only how properties are spelt.
import {
  comparedWith,
  isConditionLeaf,
  keyName,
  type Node,
  propertyName,
  statementsIn,
  stringOf,
  type Syntax,
} from '../code/syntax.ts'
import { builtInProperties, isNearMiss } from './spelling.ts'

export interface Idioms {
  /** How often each property name is written. */
  properties: Map<string, number>
  namesInTests: ReadonlySet<string>
  /** The project's and the language's property names that `name` could be a slip for. */
  nearProperties(name: string): string[]
  /** The properties used on each receiver, such as `options`. */
  propertiesOf: Map<string, Set<string>>
  /** How often each short string is written. */
  strings: Map<string, number>
  /** The strings that each expression is compared with. */
  stringsOf: Map<string, Set<string>>
  /** The simple statements that stand right after, and right before, a statement, by its `statementKey`. */
  following: Map<string, Set<Node>>
  preceding: Map<string, Set<Node>>
  /** The simple conditions of each file, by their text. */
  conditions: Map<string, Map<string, Node>>
  /** It would write `a?.b` and `a ?? b`, not `a && a.b` and `a || b`. */
  modern: boolean
  /** `;`, or nothing in a project that leaves it out. */
  semicolon: string
  quote: string
}

const tally = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1)

function relate<T>(table: Map<string, Set<T>>, key: string, value: T) {
  table.set(key, (table.get(key) ?? new Set<T>()).add(value))
}

const isShort = (node: Node) => node.end - node.start <= 80

function learnNames(idioms: Idioms, syntax: Syntax, node: Node) {
  const property = propertyName(node)
  if (property !== null && node.type === 'MemberExpression') {
    tally(idioms.properties, property)
    if (isShort(node.object)) relate(idioms.propertiesOf, syntax.source(node.object), property)
  }
  const key = keyName(node)
  if (key !== null) tally(idioms.properties, key)
  const text = stringOf(node)
  if (text !== null && text.length <= 40) {
    tally(idioms.strings, text)
    const other = comparedWith(node)
    if (other) relate(idioms.stringsOf, syntax.source(other), text)
  }
}

export const statementKey = (syntax: Syntax, statement: Node): string =>
  `${syntax.path}\n${syntax.source(statement)}`

function learnNeighbours(idioms: Idioms, syntax: Syntax, block: Node) {
  const statements = statementsIn(block)
  const isSimple = (node: Node | undefined): node is Node =>
    node?.type === 'ExpressionStatement' && isShort(node)
  for (const [index, statement] of statements.entries()) {
    if (!isShort(statement)) continue
    const [previous, next] = [statements[index - 1], statements[index + 1]]
    const key = statementKey(syntax, statement)
    if (isSimple(next)) relate(idioms.following, key, next)
    if (isSimple(previous)) relate(idioms.preceding, key, previous)
  }
}

function modernityOf(syntax: Syntax, node: Node): number {
  if (node.type === 'ChainExpression') return 2
  if (node.type === 'ExportNamedDeclaration') return 0.01
  if (node.type !== 'LogicalExpression') return 0
  const checksFirst =
    node.operator === '&&' && syntax.text.startsWith(`${syntax.source(node.left)}.`, node.right.start)
  return node.operator === '??' ? 1 : -Number(checksFirst)
}

export function idiomsOf(files: readonly Syntax[], namesInTests: ReadonlySet<string>): Idioms {
  const nearMisses = new Map<string, string[]>()
  const idioms: Idioms = {
    properties: new Map(),
    namesInTests,
    nearProperties(name) {
      const near =
        nearMisses.get(name) ??
        [...builtInProperties.union(idioms.properties).union(namesInTests)].filter((other) =>
          isNearMiss(name, other),
        )
      nearMisses.set(name, near)
      return near
    },
    propertiesOf: new Map(),
    strings: new Map(),
    stringsOf: new Map(),
    following: new Map(),
    preceding: new Map(),
    conditions: new Map(),
    modern: false,
    semicolon: '',
    quote: '',
  }
  let modernity = 0
  let semicolons = 0
  let doubleQuotes = 0
  for (const syntax of files) {
    const conditions = new Map<string, Node>()
    idioms.conditions.set(syntax.path, conditions)
    for (const node of syntax.nodes) {
      learnNames(idioms, syntax, node)
      learnNeighbours(idioms, syntax, node)
      if (isShort(node) && isConditionLeaf(node)) conditions.set(syntax.source(node), node)
      if (/^(Expression|Return)Statement$/.test(node.type))
        semicolons += syntax.text[node.end - 1] === ';' ? 1 : -1
      if (stringOf(node) !== null) doubleQuotes += syntax.text[node.start] === '"' ? 1 : -1
      modernity += modernityOf(syntax, node)
    }
  }
  return {
    ...idioms,
    modern: modernity > 0,
    semicolon: semicolons >= 0 ? ';' : '',
    quote: doubleQuotes > 0 ? '"' : "'",
  }
}
