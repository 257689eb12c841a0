import {
  type Declaration,
  type Literal,
  mentionsIn,
  type Parameter,
  type Role,
  TOP_LEVEL,
} from './declaration.ts'
import { field, type Node } from './python-tree.ts'

interface Site {
  name: string
  word: string
  owner: string | null
  nodes: Node[]
  function?: { node: Node; role: Role; decorators: string[] }
  isImport?: true
}

/** Python calls these for its own ends, and a probe in them would call itself. */
const unwatchable =
  /^__(new|del|getattr|getattribute|setattr|delattr|init_subclass|class_getitem|set_name|get|set)__$/
const saysItsRole =
  /^@(staticmethod|classmethod|property|[\w.]*(cached_property|abstractmethod|override|final)|\w+\.setter)$/

const linesOf = ({ line, lastLine }: Node) => ({ line, lastLine })
export const isProse = (node: Node) =>
  node.type === 'comment' || (node.type === 'expression_statement' && node.children[0]?.type === 'string')

function roleOf(word: string, owner: string | null, decorators: string[]): Role {
  if (!owner || decorators.includes('@staticmethod')) return 'function'
  if (word === '__init__') return 'constructor'
  if (decorators.some((each) => each.endsWith('.setter'))) return 'setter'
  return decorators.some((each) => each.endsWith('property')) ? 'getter' : 'method'
}

export function sitesIn(block: Node, owner: string | null): Site[] {
  const site = (word: string, nodes: Node[]): Site => ({
    name: owner ? `${owner}.${word}` : word,
    word,
    owner,
    nodes,
  })
  return block.named.flatMap((whole): Site[] => {
    const node = field(whole, 'definition') ?? whole
    const marks = whole.named.filter(({ type }) => type === 'decorator')
    const decorators = marks.map(({ text }) => text.replace(/\s*#.*/, ''))
    const word = field(node, 'name')?.text ?? ''
    if (isProse(node) || /^(pass|future_import|type_alias)_statement$/.test(node.type)) return []
    if (node.type === 'function_definition') {
      if (decorators.some((each) => /\boverload$/.test(each))) return []
      const role = roleOf(word, owner, decorators)
      const own = site(role === 'setter' ? `${word} (setter)` : word, [whole])
      const called = role === 'constructor' ? { name: owner!, word: owner!.split('.').at(-1)! } : { word }
      return [{ ...own, ...called, ...(!unwatchable.test(word) && { function: { node, role, decorators } }) }]
    }
    if (node.type === 'class_definition') {
      const { name } = site(word, [])
      const heading = [field(node, 'name')!, ...marks, ...(field(node, 'superclasses')?.named ?? [])]
      return [
        { name: `class ${name}`, word, owner: name, nodes: heading },
        ...sitesIn(field(node, 'body')!, name),
      ]
    }
    if (/^import(_from)?_statement$/.test(node.type))
      return node.children
        .filter((each) => each.field === 'name')
        .map((each) => ({
          ...site((field(each, 'alias') ?? each).text, [each, ...[field(node, 'module_name') ?? []].flat()]),
          isImport: true,
        }))
    const target = node.children[0]?.type === 'assignment' && field(node.children[0], 'left')
    if (target && target.type === 'identifier') return [site(target.text, [node])]
    if (node.type === 'if_statement' && field(node, 'condition')!.text.endsWith('TYPE_CHECKING')) return []
    return [{ name: TOP_LEVEL, word: '', owner: null, nodes: [node] }]
  })
}

/** In source order, without comments, docstrings and annotations. */
function running(node: Node): Node[] {
  if (isProse(node) || node.type === 'type' || node.type === 'line_continuation') return []
  return [node, ...node.children.flatMap(running)]
}

function atomOf(node: Node): string[] {
  if (node.type === 'string_start') return [node.text.replaceAll(/["']/g, '')]
  if (node.type === 'string_content' || (node.type === ':' && node.parent?.type === 'slice'))
    return [node.text]
  if (/^([,:()]|->|string_end|parenthesized_expression|typed_parameter)$/.test(node.type)) return []
  if (node.children.length === 0) return [node.text]
  // A block's length says which statements are in it.
  const length =
    node.type === 'block' || node.type === 'argument_list'
      ? node.named.filter((each) => !isProse(each)).length
      : ''
  return [`${node.type.replace('typed_', '')}${length}`]
}

const escapes: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  b: '\b',
  f: '\f',
  '\\': '\\',
  '"': '"',
  "'": "'",
}

function literalOf(node: Node): Literal[] {
  const line = node.line
  if (node.type === 'integer' || node.type === 'float') {
    const sign = node.parent?.type === 'unary_operator' && node.parent.text.startsWith('-') ? -1 : 1
    return [{ kind: 'number', text: String(sign * Number(node.text.replaceAll('_', ''))), line }]
  }
  if (node.type !== 'string_content') return []
  if (/r/i.test(node.parent!.children[0]!.text)) return [{ kind: 'pattern', text: node.text, line }]
  const text = node.text.replaceAll(
    /\\(?:x(\w\w)|u(\w{4})|(.))/g,
    (all, short?: string, wide?: string, other = '') =>
      (short ?? wide) ? String.fromCharCode(Number.parseInt((short ?? wide)!, 16)) : (escapes[other] ?? all),
  )
  return [{ kind: 'text', text, line }]
}

function parametersOf({ node, role }: NonNullable<Site['function']>): Parameter[] {
  const written = field(node, 'parameters')!.named.filter(({ type }) => !/comment|separator/.test(type))
  return written.slice(role === 'function' ? 0 : 1).map((each) => ({
    name: /\w+/.exec(each.text)?.[0] ?? '',
    isOptional: each.type.includes('default'),
    isRest: each.text.startsWith('*'),
    type: field(each, 'type')?.text.replace(/^"(.*)"$/, '$1') ?? '',
  }))
}

export const statementsOf = ({ nodes }: Site) =>
  nodes.flatMap(running).filter(({ parent }, at) => at > 0 && parent?.type === 'block')

export const pythonDeclarations = (root: Node): Declaration[] =>
  sitesIn(root, null).map((site): Declaration => {
    const { name, word, owner, function: own } = site
    const nodes = site.nodes.flatMap(running)
    const wrappers = own?.decorators.filter((each) => !saysItsRole.test(each)).join() ?? ''
    const isCalledPlainly = !wrappers && !/^@.*\.setter/.test(own?.decorators.join() ?? '')
    return {
      name,
      word,
      owner,
      ...linesOf(own?.node ?? site.nodes[0]!),
      fingerprint: nodes.flatMap(atomOf).join('\n'),
      mentions: mentionsIn(
        nodes.flatMap((node) => (node.type === 'identifier' ? [[node.text, node.line]] : [])),
      ),
      literals: nodes.flatMap(literalOf),
      statements: own ? statementsOf(site).map(linesOf) : [],
      callable: own ? { role: own.role, parameters: parametersOf(own), wrappers } : null,
      exported: isCalledPlainly
        ? { module: 'python', name: name.split('.')[0]!, isDefault: false, callee: name }
        : null,
      isImport: site.isImport ?? false,
    }
  })
