import type { Node } from 'web-tree-sitter'

/** Stands in a word for whatever only running the command would tell. */
export const UNKNOWN = '\uE000'

export type Variables = ReadonlyMap<string, string>

const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

export function decodeEscapes(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{1,2})|u([\da-f]{1,4})|([0-7]{1,3})|(.))/gis,
    (_, ...groups: (string | undefined)[]) => {
      const [hex, unicode, octal, other] = groups
      if (other !== undefined) return escapes[other] ?? other
      return String.fromCharCode(
        octal ? Number.parseInt(octal, 8) : Number.parseInt(hex ?? unicode ?? '', 16),
      )
    },
  )
}

function doubleQuoted(node: Node, variables: Variables): string {
  const literal = (from: number, to: number) =>
    node.text.slice(from - node.startIndex, to - node.startIndex).replace(/\\\n|\\([$`"\\])/g, '$1')
  let value = ''
  let done = node.startIndex + 1
  for (const part of node.namedChildren.filter(({ type }) => type !== 'string_content')) {
    const padding = /^\s*/.exec(part.text)?.[0] ?? ''
    value += literal(done, part.startIndex) + padding + wordValue(part, variables)
    done = part.endIndex
  }
  return value + literal(done, node.endIndex - 1)
}

/** What the shell would pass for a word, with its quotes and escapes removed. */
export function wordValue(node: Node, variables: Variables): string {
  switch (node.type) {
    case 'word':
    case 'number':
      return node.text.replace(/\\(.)/gs, '$1')
    case 'raw_string':
      return node.text.slice(1, -1)
    case 'ansi_c_string':
      return decodeEscapes(node.text.slice(2, -1))
    case 'string':
      return doubleQuoted(node, variables)
    case 'command_name':
    case 'concatenation': {
      const value = node.children.map((part) => wordValue(part, variables)).join('')
      const hasBraces = node.children.some(({ type, text }) => type === 'word' && text === '{')
      return hasBraces ? value.replace(/\{[^{}]*,[^{}]*\}/g, UNKNOWN) : value
    }
    case 'simple_expansion':
    case 'expansion':
      return variables.get(node.text.trim().replace(/^\$\{?|\}$/g, '')) ?? UNKNOWN
    case 'command_substitution':
      return /^\s*\$\(mktemp\b[^;&|]*\)$/.test(node.text) ? '/tmp/new' : UNKNOWN
    default:
      return node.isNamed ? UNKNOWN : node.text
  }
}

/** Variables whose value is certain: set once, at the top of the script, to a single plain word. */
export function certainVariables(root: Node, script: string): Variables {
  const mentions = new Map<string, number>()
  for (const [name] of script.matchAll(/(?<![\w$/.-]|\$\{)[A-Za-z_]\w*|(?<=\$\{)\w+(?=:?=)/g))
    mentions.set(name, (mentions.get(name) ?? 0) + 1)
  const variables = new Map([['HOME', '~']])
  if (mentions.has('IFS')) return variables
  for (const node of root.namedChildren.filter(({ type }) => type === 'variable_assignment')) {
    const name = node.childForFieldName('name')?.text ?? ''
    const assigned = node.childForFieldName('value')
    const value = assigned ? wordValue(assigned, variables) : ''
    if (mentions.get(name) === 1 && /^[^\s*?[]+$/.test(value)) variables.set(name, value)
  }
  return variables
}
