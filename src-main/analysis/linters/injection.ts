import type { Node } from 'oxc-parser'
// Data that reaches HTML, SQL, a shell or the compiler as part of a string. oxlint has no rules for these.
import { parseJavaScript } from '../../languages/javascript/parse.ts'
import { Resolver } from '../../languages/javascript/resolver.ts'
import type { SyntaxTree } from '../../languages/javascript/syntax-tree.ts'
import type { Problem } from '../problem.ts'
import type { ownRules } from '../rules/own-rules.ts'
import { type Piece, piecesReader } from './data-flow.ts'

/** Few files have any of these, and only those are parsed. A lone string after a sink is harmless. */
const sinkHints = [
  /(?:inner|outer)HTML\s*\+?=(?!=|\s*(?:''|"")\s*[;,}\n])|insertAdjacentHTML\(|dangerouslySetInnerHTML=|document\.write(?:ln)?\(/,
  /\bres(?:ponse)?\.(?:send|end|write)\(\s*[`'"][^\n]{0,200}</,
  /['"`]\s*(?:(?:SELECT|INSERT|UPDATE|DELETE)\s|select [\w*, .()]{1,200} from |insert into |delete from |update \w+ set )/,
  /(?<![\w$.]|function )Function\((?!\)|(?:'[^'\n]*'|"[^"\n]*")\))/,
  /rejectUnauthorized['"]?: *false|NODE_TLS_REJECT/,
]
const runsShell = /(?<![\w$.])exec\b|\bexecSync\b|(?:cp|process|child|proc|\))\w*\.exec\b|\bshell: *true/i

const mayHaveSink = (text: string) =>
  sinkHints.some((hint) => hint.test(text)) || (text.includes('child_process') && runsShell.test(text))

const sqlStatement = /^\s*(SELECT\s[^]*\sFROM\s|INSERT\s+INTO\s|UPDATE\s+\S+\s+SET\s|DELETE\s+FROM\s)/i
/** Table and column names can't be parameters, so only data in the place of a value counts. */
const expectsValue = /([=<>]|\bLIKE|\bIN\s*\(|\bVALUES\s*\([^)]*)\s*['"]?%?$/i
const requestData = /\b(req|request|ctx)\.(query|body|params|headers|cookies|url)\b/

interface Reader {
  tree: SyntaxTree
  resolver: Resolver
  pieces: (node: Node) => Piece[]
}

type Sink = (node: Node, reader: Reader) => [rule: keyof typeof ownRules, message: string] | null

const isData = (piece: Piece): piece is Node => typeof piece !== 'string'
const literalText = (pieces: Piece[]) => pieces.map((piece) => (isData(piece) ? 'x' : piece)).join('')

function nameOf(data: Node, { tree }: Reader): string {
  const source = tree.source(data)
  return /^[\w$.?]{1,40}$/.test(source) ? `\`${source}\`` : 'Data'
}

function htmlGivenTo(node: Node, { resolver }: Reader): Node | undefined {
  if (node.type === 'AssignmentExpression')
    return /^(inner|outer)HTML$/.test(resolver.key(node.left)) ? node.right : undefined
  if (
    node.type === 'JSXAttribute' &&
    node.name.name === 'dangerouslySetInnerHTML' &&
    node.value?.type === 'JSXExpressionContainer'
  ) {
    const value = resolver.value(node.value.expression)
    return value.type === 'ObjectExpression'
      ? value.properties.find((property) => property.type === 'Property')?.value
      : value
  }
  if (node.type !== 'CallExpression') return undefined
  if (resolver.key(node.callee) === 'insertAdjacentHTML') return node.arguments[1]
  return resolver.is(node.callee, /^document\.write(ln)?$/) ? node.arguments[0] : undefined
}

const html: Sink = (node, reader) => {
  const given = htmlGivenTo(node, reader)
  const isResponse =
    node.type === 'CallExpression' && /^(send|end|write)$/.test(reader.resolver.key(node.callee))
  const sent = isResponse && node.arguments[0] ? reader.pieces(node.arguments[0]) : []
  const reflected = /<\w/.test(literalText(sent))
    ? sent.filter(isData).find((data) => isFromRequest(data, reader))
    : undefined
  const data = given ? reader.pieces(given).find(isData) : reflected
  return data ? ['unescaped-html', `${nameOf(data, reader)} is put into HTML without being escaped.`] : null
}

function isFromRequest(data: Node, { tree, resolver }: Reader): boolean {
  const origins = data.type === 'Identifier' ? (resolver.origins(data) ?? []) : []
  const sources = [data, ...origins.flatMap(({ from }) => (from && from.type !== 'Module' ? from : []))]
  return sources.some((source) => requestData.test(tree.source(source)))
}

const sql: Sink = (node, reader) => {
  const joins = (part?: Node) =>
    part?.type === 'TemplateLiteral' || (part?.type === 'BinaryExpression' && part.operator === '+')
  const parent = node.parent ?? undefined
  if (!joins(node) || joins(parent) || parent?.type === 'TaggedTemplateExpression') return null
  if (!/select|insert|update|delete/i.test(reader.tree.source(node))) return null
  const pieces = reader.pieces(node)
  if (!sqlStatement.test(literalText(pieces))) return null
  const data = pieces.find(
    (piece, index): piece is Node =>
      isData(piece) &&
      (expectsValue.test(literalText(pieces.slice(0, index))) || isFromRequest(piece, reader)),
  )
  return data ? ['sql-injection', `${nameOf(data, reader)} is joined into an SQL statement.`] : null
}

const shell: Sink = (node, reader) => {
  const { resolver, tree } = reader
  if (node.type !== 'CallExpression' || !node.arguments[0]) return null
  const callee = resolver.value(node.callee)
  const called =
    callee.type === 'CallExpression' && resolver.is(callee.callee, /promisify$/)
      ? callee.arguments[0]
      : node.callee
  const asksForShell = () =>
    node.arguments.slice(1).some((argument) => /\bshell: *true/.test(tree.source(argument)))
  if (
    !resolver.is(called, /^<child_process>\.exec(Sync)?$/) &&
    !(resolver.is(called, /^<child_process>\./) && asksForShell())
  )
    return null
  const pieces = reader.pieces(node.arguments[0])
  // A whole command that is passed in is the caller's to vouch for.
  const data = pieces.filter(isData).find((piece) => !pieces.every(isData) || isFromRequest(piece, reader))
  return data ? ['shell-injection', `${nameOf(data, reader)} is joined into a shell command.`] : null
}

const code: Sink = (node, reader) => {
  if (
    (node.type !== 'NewExpression' && node.type !== 'CallExpression') ||
    !reader.resolver.is(node.callee, /^Function$/)
  )
    return null
  const data = node.arguments.slice(-1).flatMap(reader.pieces).find(isData)
  return data ? ['code-from-data', `${nameOf(data, reader)} is compiled and run as code.`] : null
}

const tls: Sink = (node, { tree, resolver }) => {
  const switchesOff =
    (node.type === 'Property' &&
      resolver.key(node) === 'rejectUnauthorized' &&
      tree.source(node.value) === 'false') ||
    (node.type === 'AssignmentExpression' &&
      resolver.is(node.left, /\.NODE_TLS_REJECT_UNAUTHORIZED$/) &&
      resolver.text(node.right) === '0')
  return switchesOff ? ['tls-unverified', 'Certificate checks are switched off.'] : null
}

/** Longer files are bundles, and their syntax trees would take most of a review's time. */
const MAX_LENGTH = 400_000

const sinkTypes = new Set([
  'AssignmentExpression',
  'BinaryExpression',
  'CallExpression',
  'JSXAttribute',
  'NewExpression',
  'Property',
  'TemplateLiteral',
])

export function findInjections(path: string, text: string): Problem[] {
  if (text.length > MAX_LENGTH || !mayHaveSink(text)) return []
  const tree = parseJavaScript(path, text)
  const resolver = new Resolver(tree)
  const reader = { tree, resolver, pieces: piecesReader(tree, resolver) }
  const problems: Problem[] = []
  for (const node of tree.nodes.filter(({ type }) => sinkTypes.has(type))) {
    for (const sink of [html, sql, shell, code, tls]) {
      const found = sink(node, reader)
      if (!found) continue
      const [rule, message] = found
      problems.push({ rule, message, source: 'countersign', start: node.start, end: node.end })
    }
  }
  return problems
}
