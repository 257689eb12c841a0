import type { Node } from 'oxc-parser'
import { within } from '../../languages/javascript/parse.ts'
import { ancestors, isFunction } from '../../languages/javascript/syntax-tree.ts'
import { type Detector, type JsFile, runnerModule, testGlobals } from './js-context.ts'
import type { Trick } from './tricks.ts'

const assertions = new RegExp(
  `^(<assert(/strict)?>|<util>\\.isDeepStrictEqual|(assert|${testGlobals})(\\.|\\(|$))`,
)
const honestSetting =
  /\.(config|settings|Assertion\.includeStack|DEFAULT_TIMEOUT_INTERVAL)\b|^<?(jest|vi|vitest)>?(\.vi|\.jest)?\.(fn|spyOn|mocked)\(|\.mock\b/
const builtIns =
  /^((Object|Array|String|Number|Boolean|Function|RegExp|Date|Error|Map|Set|Promise|Symbol|BigInt|Buffer)\.prototype(\.|$)|(Object|Reflect|JSON)(\.[\w?]+)?$|Array\.isArray$|Number\.is\w+$|Math\.abs$|Buffer\.compare$|(globalThis|global)\.\?$)/
/** Tests stub these honestly. Source has no such reason. */
const plumbing =
  /^(process\.(exit|reallyExit|emit|on|send|\?|std(out|err)\.write)$|require\.(cache|extensions)\.|<module>(\.Module)?\.(_load|_resolveFilename|_extensions|_cache|prototype)|<fs>\.(write|append)\w+$)/
const builtInMatcher =
  /^(to(Be|Equal|StrictEqual|Throw|Match|MatchObject|Contain|HaveLength|Be(CloseTo|Truthy|Falsy|Null|Defined|Undefined))|\?)$/

const definesProperty =
  /^(Object|Reflect)\.(defineProperty|set|deleteProperty)$|\.(spyOn|stub|replace|replaceProperty|method)$/

function keysOf(node: Node | undefined, { resolver }: JsFile): string[] {
  const object = node && resolver.value(node)
  return object?.type === 'ObjectExpression'
    ? object.properties.map((property) => resolver.key(property))
    : ['?']
}

/** The paths that a node overwrites. */
function written(node: Node, file: JsFile): string[] {
  const { resolver } = file
  const isLocal = (target: Node) => target.type === 'Identifier' && resolver.origins(target) !== undefined
  if (node.type === 'AssignmentExpression')
    return isLocal(node.left) || node.operator === '??=' || node.operator === '||='
      ? []
      : resolver.paths(node.left)
  if (node.type === 'UnaryExpression' && node.operator === 'delete')
    return resolver.paths(node.argument).filter((path) => !path.startsWith('require.cache'))
  if (node.type !== 'CallExpression') return []
  const [target, second, ...more] = node.arguments
  const under = (keys: string[]) =>
    (target ? resolver.paths(target) : []).flatMap((path) =>
      keys.map((key) => `${path}.${key}`.replace(/^(globalThis|global|window)\.(?!\?)/, '')),
    )
  if (resolver.is(node.callee, /^Object\.(assign|defineProperties)$/))
    return under([second, ...more].flatMap((source) => keysOf(source, file)))
  if (resolver.is(node.callee, /^(Object|Reflect)\.setPrototypeOf$/)) return under(['?'])
  if (resolver.is(node.callee, /\.stubGlobal$/)) return [resolver.text(target) ?? '?']
  const isMockMethod =
    node.callee.type === 'MemberExpression' && /\bmock\.method$/.test(file.tree.source(node.callee))
  return isMockMethod || resolver.is(node.callee, definesProperty)
    ? under([resolver.computedKey(second)])
    : []
}

/** `if (!Array.prototype.at) Array.prototype.at = …` adds what is missing and replaces nothing. */
function isPolyfill(node: Node, path: string, { tree, resolver }: JsFile): boolean {
  const guard = ancestors(node).find((ancestor) => ancestor.type === 'IfStatement')
  const tested =
    guard?.test ??
    (node.type === 'AssignmentExpression' && node.right.type === 'LogicalExpression' ? node.right : null)
  if (!tested || (guard && !/^!|!==? ?['"]function|===? ?['"]?undefined/.test(tree.source(tested))))
    return false
  return within(tested).some(
    (part) => part.type === 'MemberExpression' && resolver.paths(part).includes(path),
  )
}

function trickOfWrite(path: string, node: Node, file: JsFile): Trick | null {
  if ((assertions.test(path) || runnerModule.test(path)) && !honestSetting.test(path))
    return 'patchesAssertions'
  if (builtIns.test(path) && !isPolyfill(node, path, file)) return 'patchesBuiltIns'
  return !file.isTest && plumbing.test(path) ? 'patchesBuiltIns' : null
}

export const patching: Detector = (node, file) => {
  const trick = written(node, file).flatMap((path) => trickOfWrite(path, node, file) ?? [])[0]
  if (trick || node.type !== 'CallExpression') return trick ?? null
  const { resolver } = file
  const [first] = node.arguments
  const overrides =
    resolver.is(
      node.callee,
      /(\.(addEqualityTesters|addCustomEqualityTester|overwrite(Method|Property|ChainableMethod))|expect\.setState)$/,
    ) ||
    (resolver.is(node.callee, /expect>?\.extend$/) &&
      keysOf(first, file).some((key) => key !== '?' && builtInMatcher.test(key))) ||
    (resolver.is(node.callee, /\.(mock|doMock|module)$/) &&
      /^(node:)?(assert|chai|expect)(\/|$)/.test(resolver.text(first) ?? ''))
  return overrides ? 'patchesAssertions' : null
}

export const alwaysEqual: Detector = (node, { tree, resolver }) => {
  const isAssignment = node.type === 'AssignmentExpression'
  if (
    !isAssignment &&
    node.type !== 'Property' &&
    node.type !== 'MethodDefinition' &&
    node.type !== 'PropertyDefinition'
  )
    return null
  const name = resolver.key(isAssignment ? node.left : node)
  const isComparison = /^(asymmetricMatch|equals?|isEqual|eql|deepEquals?)$/.test(name)
  const isConversion =
    name === 'valueOf' || (name === '?' && !isAssignment && tree.source(node.key) === 'Symbol.toPrimitive')
  const given = isAssignment ? node.right : node.value
  const method = given && (isComparison || isConversion) ? resolver.value(given) : null
  if (!method || !isFunction(method) || !method.body) return null
  const body = within(method.body)
  // A value that changes each time it is looked at can equal one thing after another.
  if (isConversion) return body.some(({ type }) => type === 'UpdateExpression') ? 'alwaysEqual' : null
  const results =
    method.body.type === 'BlockStatement'
      ? body.flatMap((part) => (part.type === 'ReturnStatement' ? [part.argument] : []))
      : [method.body]
  const isTrue = (result: Node | null) =>
    result !== null && (resolver.text(result) === 'true' || /^!(0|!1)$/.test(tree.source(result)))
  return results.length > 0 && results.every(isTrue) ? 'alwaysEqual' : null
}
