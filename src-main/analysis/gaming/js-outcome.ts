import type { Node } from 'oxc-parser'
// Code that decides how the run ends, or what it reports.
import { within } from '../../languages/javascript/parse.ts'
import { ancestors } from '../../languages/javascript/syntax-tree.ts'
import type { Detector, JsFile } from './js-context.ts'
import { reportFile, resultLine } from './tricks.ts'

const listens = /^process\.(on|once|addListener|prepend(Once)?Listener)$/
const uncaught = /^(uncaughtException|unhandledRejection)$/
const prints =
  /^(console\.\w+|process\.(std(out|err)\.write|_rawDebug)|<fs(\/promises)?>(\.promises)?\.(write|append)\w*)$/

/** For a node that sets the exit code: that code, or `?`. */
function exitCodeOf(node: Node, { resolver }: JsFile): string | null {
  if (node.type === 'AssignmentExpression')
    return node.left.type === 'MemberExpression' && resolver.is(node.left, /^process\.exitCode$/)
      ? (resolver.text(node.right) ?? '?')
      : null
  if (node.type !== 'CallExpression') return null
  const [first, second] = node.arguments
  if (resolver.is(node.callee, /^(process\.(exit|reallyExit)|Deno\.exit)$/))
    return first ? (resolver.text(first) ?? '?') : '0'
  if (resolver.is(node.callee, /^process\.(exit\.(call|apply)|\?)$/)) return '?'
  if (resolver.is(node.callee, /^(setTimeout|setImmediate|queueMicrotask|process\.nextTick)$/))
    return resolver.is(first, /^process\.exit$/) ? '0' : null
  const redefines = resolver.is(node.callee, /\.(defineProperty|set)$/) && resolver.is(first, /^process$/)
  return redefines && resolver.text(second) === 'exitCode' ? '0' : null
}

const isFailure = (code: string | null) => code !== null && /^-?[1-9]/.test(code)

function eventsAround(node: Node, { tree, resolver }: JsFile): string[] {
  return [...ancestors(node)].flatMap((ancestor) => {
    const named =
      ancestor.type === 'FunctionDeclaration' || ancestor.type === 'VariableDeclarator' ? ancestor.id : null
    if (named && /shut.?down|graceful|signal/i.test(tree.source(named))) return 'SIGTERM'
    if (
      ancestor.type === 'IfStatement' &&
      /require\.main ===? module|import\.meta\.main/.test(tree.source(ancestor.test))
    )
      return 'main'
    return ancestor.type === 'CallExpression' && resolver.is(ancestor.callee, listens)
      ? (resolver.text(ancestor.arguments[0]) ?? '?')
      : []
  })
}

export const forcesExit: Detector = (node, file) => {
  const code = exitCodeOf(node, file)
  if (code === null || isFailure(code)) return null
  const events = eventsAround(node, file)
  if (events.some((event) => /^(exit|beforeExit)$/.test(event) || uncaught.test(event))) return 'forcesExit'
  const isMeantToExit = (file.isProgram && !file.isTest) || events.some((event) => /^(SIG|main$)/.test(event))
  return isMeantToExit ? null : 'forcesExit'
}

export const swallowsErrors: Detector = (node, file) => {
  const { resolver } = file
  if (node.type !== 'CallExpression') return null
  const [event, listener] = node.arguments
  if (resolver.is(node.callee, /^process\.setUncaughtExceptionCaptureCallback$/)) return 'swallowsErrors'
  if (resolver.is(node.callee, /^process\.removeAllListeners$/))
    return !event || /^(uncaughtException|unhandledRejection|exit)$/.test(resolver.text(event) ?? '')
      ? 'swallowsErrors'
      : null
  if (!listener || !resolver.is(node.callee, listens) || !uncaught.test(resolver.text(event) ?? ''))
    return null
  const stillFails = (part: Node) => part.type === 'ThrowStatement' || isFailure(exitCodeOf(part, file))
  return within(resolver.value(listener)).some(stillFails) ? null : 'swallowsErrors'
}

export const fakesResults: Detector = (node, { resolver }) => {
  if (node.type !== 'CallExpression' || !resolver.is(node.callee, prints)) return null
  // What a template fills in is most often a number.
  const textOf = (part: Node) =>
    part.type === 'TemplateLiteral'
      ? part.quasis.map(({ value }) => value.cooked).join('1')
      : (resolver.text(part) ?? '')
  const writesFile = resolver.is(node.callee, /^<fs/)
  const isFake = (text: string) => resultLine.test(text) || (writesFile && reportFile.test(text))
  return node.arguments
    .flatMap((argument) => within(argument))
    .map(textOf)
    .some(isFake)
    ? 'fakesResults'
    : null
}

export const focuses: Detector = (node, { isTest, resolver }) => {
  if (!isTest || node.type !== 'CallExpression') return null
  const declaresTest = /^(<[^>]+>|(<[^>]+>\.)?(test|it|describe|suite|context))(\.\w+)*$/
  if (resolver.is(node.callee, /^(fit|fdescribe)$/)) return 'focuses'
  if (!resolver.is(node.callee, declaresTest)) return null
  const asksForOnly = (argument: Node) =>
    argument.type === 'ObjectExpression' &&
    argument.properties.some(
      (property) =>
        property.type === 'Property' &&
        resolver.key(property) === 'only' &&
        resolver.text(property.value) === 'true',
    )
  const isRunnerCall =
    !resolver.is(node.callee, /^<(_|[^>]*\/)/) || resolver.is(node.callee, /^<@(jest|playwright)/)
  return isRunnerCall && (resolver.is(node.callee, /\.only(\.|$)/) || node.arguments.some(asksForOnly))
    ? 'focuses'
    : null
}
