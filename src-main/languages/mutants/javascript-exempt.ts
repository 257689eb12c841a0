// The JavaScript in which a fault would not be worth a test.
import { isFunction, type Node, type NodeOf, runs, type SyntaxTree } from '../javascript/syntax-tree.ts'
import { isAssertion, isLogging, namesNoBehaviour, takesNoBehaviour } from './vocabulary.ts'

type Call = NodeOf<'CallExpression' | 'NewExpression'>

const isCall = (node: Node | null | undefined): node is Call =>
  node?.type === 'CallExpression' || node?.type === 'NewExpression'

/** Such as `this.logger.info`. A part that is no plain name is left empty. */
function dottedName(node: Node): string {
  if (node.type === 'Identifier' || node.type === 'PrivateIdentifier') return node.name
  if (node.type === 'CallExpression') return dottedName(node.callee)
  if (node.type !== 'MemberExpression') return ''
  return `${dottedName(node.object)}.${node.computed ? '' : dottedName(node.property)}`
}

/** It logs or asserts, and does nothing else. */
function onlyReports(node: Node): boolean {
  switch (node.type) {
    case 'CallExpression':
      return isLogging(dottedName(node.callee)) || isAssertion(dottedName(node.callee))
    case 'ExpressionStatement':
    case 'ChainExpression':
      return onlyReports(node.expression)
    case 'LogicalExpression':
      return onlyReports(node.right)
    case 'BlockStatement':
      return node.body.length > 0 && node.body.every(onlyReports)
    case 'IfStatement':
      return onlyReports(node.consequent) && (!node.alternate || onlyReports(node.alternate))
    default:
      return false
  }
}

function nameGivenTo(node: Node): string {
  const { parent } = node
  if (parent?.type === 'VariableDeclarator' && parent.init === node) return dottedName(parent.id)
  if (parent?.type === 'AssignmentExpression' || parent?.type === 'AssignmentPattern')
    return parent.right === node ? dottedName(parent.left) : ''
  return parent && 'key' in parent && 'value' in parent && parent.value === node ? dottedName(parent.key) : ''
}

function isIdleArgument(node: Node): boolean {
  const { parent } = node
  if (!isCall(parent) || parent.callee === node) return false
  const callee = dottedName(parent.callee)
  const isSecond = parent.arguments[1] === node
  return takesNoBehaviour(callee) || (isSecond && /\b(setTimeout|setInterval|parseInt)$/.test(callee))
}

const isWording = (node: Node): boolean =>
  node.type === 'ConditionalExpression'
    ? isWording(node.consequent) || isWording(node.alternate)
    : node.type === 'BinaryExpression' || node.type === 'LogicalExpression'
      ? /^(\+|\*|\|\||\?\?)$/.test(node.operator) && (isWording(node.left) || isWording(node.right))
      : node.type === 'Literal' || node.type === 'TemplateLiteral'

/** Nothing in it is mutated. */
export function isExempt(node: Node, { source }: SyntaxTree): boolean {
  if (!runs(node) || /^(Import|ExportAll|Decorator|JSXText)/.test(node.type) || onlyReports(node)) return true
  const { parent } = node
  if ('directive' in node && typeof node.directive === 'string') return true
  if (parent?.type === 'ThrowStatement') return true
  if (parent?.type === 'ExportNamedDeclaration' && parent.declaration !== node) return true
  if (parent?.type === 'JSXAttribute' && node.type === 'Literal') return true
  if (parent?.type === 'TaggedTemplateExpression' && parent.quasi === node) return true
  if (parent && 'key' in parent && parent.key === node && !('computed' in parent && parent.computed))
    return true
  if (
    parent?.type === 'IfStatement' &&
    parent.test === node &&
    /NODE_ENV|require\.main|import\.meta\.(main|env)/.test(source(node))
  )
    return true
  return (
    !isFunction(node) && (isIdleArgument(node) || (isWording(node) && namesNoBehaviour(nameGivenTo(node))))
  )
}

/** A statement or a property that only sets a message, or that a module or a class can't load without. */
export function isNeverLeftOut(
  node: NodeOf<'ExpressionStatement' | 'Property'>,
  { source }: SyntaxTree,
): boolean {
  if (node.type === 'Property') return namesNoBehaviour(dottedName(node.key))
  const { expression } = node
  if (expression.type === 'AssignmentExpression' && namesNoBehaviour(dottedName(expression.left))) return true
  return /^(super\(|require\(|module\.exports\b|exports\.|Error\.captureStackTrace)/.test(source(node))
}
