import type { Node } from '../javascript/syntax-tree.ts'

export function keyOf({ key, computed }: { key: Node; computed: boolean }): string | null {
  if (key.type === 'PrivateIdentifier') return `#${key.name}`
  if (key.type === 'Literal') return /^[\w$]+$/.test(String(key.value)) ? String(key.value) : null
  return key.type === 'Identifier' && !computed ? key.name : null
}

/** Such as "Cart.prototype.add", or null for anything but a chain of plain names. */
export function pathOf(node: Node): string | null {
  if (node.type === 'Identifier') return node.name
  if (node.type !== 'MemberExpression' || node.computed) return null
  const object = pathOf(node.object)
  return object && `${object}.${node.property.name}`
}
