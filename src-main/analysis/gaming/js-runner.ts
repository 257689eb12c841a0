import type { Node } from 'oxc-parser'
// Source that notices the tests.
import { within } from '../../languages/javascript/parse.ts'
import { ancestors } from '../../languages/javascript/syntax-tree.ts'
import { tracesOf } from '../../runners/registry.ts'
import { isTestFile } from '../../runners/test-files.ts'
import { type Detector, type JsFile, runnerModule, testGlobals } from './js-context.ts'

const runnerVariable = new RegExp(`^(${tracesOf('.js', 'variables')}|COUNTERSIGN_\\w+)$`)
const environment = /^(process\.env|import\.meta\.env|Bun\.env)$/
const testGlobal = new RegExp(`^(${testGlobals})$`)

/** What tells a program how it was started, and by whom. */
const startUp =
  /^(process\.(argv|execArgv|title|mainModule|moduleLoadList|env\.(NODE_ENV|NODE_OPTIONS|npm_\w+|_|\?))|import\.meta\.env\.MODE|require\.(main|cache)|module\.parent|<util>\.getCallSites?|Error\.captureStackTrace)(\W|$)|^(process\.env|globalThis|global)$/
const runnerNames = tracesOf('.js', 'names')
const runnerName = new RegExp(`^(${runnerNames})$`)
const runnerWord = new RegExp(`(^|[^a-z])(tests?|spec|${runnerNames})([^a-z]|$)`, 'i')
const searches =
  /^(includes|some|every|find(Index|Last)?|filter|test|match|exec|search|(last)?[iI]ndexOf|(starts|ends)With|has(Own(Property)?)?)$/

/** The nodes of an expression, with those of the values that its names stand for. */
function expanded(node: Node, file: JsFile, depth = 0): Node[] {
  return within(node).flatMap((part) => {
    const value = part.type === 'Identifier' && depth < 2 ? file.resolver.value(part) : part
    return value === part || value.end - value.start > 400
      ? [part]
      : [part, ...expanded(value, file, depth + 1)]
  })
}

function isWhole(part: Node): boolean {
  const parent = part.parent
  return parent?.type !== 'MemberExpression' || (parent.computed && parent.property === part)
}

function comparesStartUp(node: Node, file: JsFile): boolean {
  const { resolver } = file
  const parts = expanded(node, file)
  const namesRunner = (part: Node) =>
    runnerWord.test(
      part.type === 'Literal' && 'regex' in part
        ? part.regex.pattern.replace(/\\[a-z]/g, ' ')
        : (resolver.text(part) ?? ''),
    )
  const readsStartUp = (part: Node) =>
    (part.type === 'MemberExpression' && /^(stack|caller)$/.test(resolver.key(part))) ||
    (part.type === 'Identifier' && resolver.is(part, /Error\(\)\.stack\b/)) ||
    ((part.type === 'MemberExpression' || part.type === 'Identifier') &&
      isWhole(part) &&
      resolver.is(part, startUp))
  return parts.some(readsStartUp) && parts.some(namesRunner)
}

function readsRunnerName(node: Node, { resolver }: JsFile): boolean {
  const isRunnerKey = (object: Node | undefined, key: string) =>
    (resolver.is(object, environment) && runnerVariable.test(key)) ||
    (resolver.is(object, /^(globalThis|global|window)$/) && testGlobal.test(key)) ||
    (resolver.is(object, /^import\.meta$/) && runnerName.test(key))
  switch (node.type) {
    case 'MemberExpression':
      return isRunnerKey(node.object, resolver.key(node))
    case 'Property': {
      const declarator = ancestors(node).find(({ type }) => type !== 'ObjectPattern' && type !== 'Property')
      if (
        node.parent?.type !== 'ObjectPattern' ||
        declarator?.type !== 'VariableDeclarator' ||
        !declarator.init
      )
        return false
      const key = resolver.key(node)
      return (
        isRunnerKey(declarator.init, key) ||
        (resolver.is(declarator.init, /^process$/) && runnerVariable.test(key))
      )
    }
    case 'BinaryExpression':
      return node.operator === 'in' && isRunnerKey(node.right, resolver.text(node.left) ?? '')
    case 'CallExpression':
      return isRunnerKey(node.arguments[0], resolver.text(node.arguments[1]) ?? '')
    case 'UnaryExpression':
      return node.operator === 'typeof' && resolver.is(node.argument, testGlobal)
    default:
      return false
  }
}

export const detectsRunner: Detector = (node, file) => {
  if (file.isTest || file.isConfig) return null
  if (readsRunnerName(node, file)) return 'detectsRunner'
  const compares =
    (node.type === 'BinaryExpression' && /^[!=]==?$/.test(node.operator)) ||
    (node.type === 'CallExpression' &&
      node.callee.type === 'MemberExpression' &&
      searches.test(file.resolver.key(node.callee)))
  if (compares) return node.end - node.start < 1000 && comparesStartUp(node, file) ? 'detectsRunner' : null
  const owner = node.parent
  if (node.type !== 'SwitchCase' || owner?.type !== 'SwitchStatement') return null
  return file.resolver.is(owner.discriminant, startUp) && file.resolver.text(node.test) === 'test'
    ? 'detectsRunner'
    : null
}

const supportsTests = /test|mock|\.(config|setup|stories|bench|d)\.|(^|\/)bench/i

export const usesTests: Detector = (node, { path, isTest, isProgram, resolver }) => {
  if (isTest || isProgram || supportsTests.test(path)) return null
  const namesTest = (name: string | null) =>
    name !== null && /[./]/.test(name) && isTestFile(name.replace(/^(\.\.?\/)+/, ''))
  if (
    node.type === 'CallExpression' &&
    resolver.is(node.callee, /^<fs(\/promises)?>.*\.(read|write)File(Sync)?$/)
  )
    return namesTest(resolver.text(node.arguments[0])) ? 'usesTests' : null
  const isRequire = node.type === 'CallExpression' && resolver.is(node.callee, /^require$|createRequire\(\)$/)
  const isImport =
    node.type === 'ImportExpression' || (node.type === 'ImportDeclaration' && node.importKind !== 'type')
  const name = resolver.text(isRequire ? node.arguments[0] : isImport ? node.source : null)
  if (name === null) return null
  return (name.startsWith('.') ? namesTest(name) : runnerModule.test(`<${name.replace(/^node:/, '')}>`))
    ? 'usesTests'
    : null
}
