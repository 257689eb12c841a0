import type { Node } from 'web-tree-sitter'
import {
  type Declaration,
  type Insertion,
  type Literal,
  mentionsIn,
  type Parameter,
  type Probes,
  type Role,
  TOP_LEVEL,
  withInsertions,
} from './declaration.ts'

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

const field = (node: Node, name: string) => node.childForFieldName(name)
const lineOf = (node: Node) => node.startPosition.row + 1
const linesOf = (node: Node) => ({ line: lineOf(node), lastLine: node.endPosition.row + 1 })
const isProse = (node: Node) =>
  node.type === 'comment' || (node.type === 'expression_statement' && node.firstChild?.type === 'string')

function roleOf(word: string, owner: string | null, decorators: string[]): Role {
  if (!owner || decorators.includes('@staticmethod')) return 'function'
  if (word === '__init__') return 'constructor'
  if (decorators.some((each) => each.endsWith('.setter'))) return 'setter'
  return decorators.some((each) => each.endsWith('property')) ? 'getter' : 'method'
}

function sitesIn(block: Node, owner: string | null): Site[] {
  const site = (word: string, nodes: Node[]): Site => ({
    name: owner ? `${owner}.${word}` : word,
    word,
    owner,
    nodes,
  })
  return block.namedChildren.flatMap((whole): Site[] => {
    const node = field(whole, 'definition') ?? whole
    const marks = whole.namedChildren.filter(({ type }) => type === 'decorator')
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
      const heading = [field(node, 'name')!, ...marks, ...(field(node, 'superclasses')?.namedChildren ?? [])]
      return [
        { name: `class ${name}`, word, owner: name, nodes: heading },
        ...sitesIn(field(node, 'body')!, name),
      ]
    }
    if (/^import(_from)?_statement$/.test(node.type))
      return node.childrenForFieldName('name').map((each) => ({
        ...site((field(each, 'alias') ?? each).text, [each, ...[field(node, 'module_name') ?? []].flat()]),
        isImport: true,
      }))
    const target = node.firstChild?.type === 'assignment' && field(node.firstChild, 'left')
    if (target && target.type === 'identifier') return [site(target.text, [node])]
    if (node.type === 'if_statement' && /TYPE_CHECKING$/.test(field(node, 'condition')!.text)) return []
    return [{ name: TOP_LEVEL, word: '', owner: null, nodes: [node] }]
  })
}

/** In source order, without comments, docstrings and annotations. */
function running(node: Node): Node[] {
  if (isProse(node) || node.type === 'type' || node.type === 'line_continuation') return []
  return [node, ...(node.type === 'string_content' ? [] : node.children.flatMap(running))]
}

function atomOf(node: Node): string[] {
  if (node.type === 'string_start') return [node.text.replaceAll(/["']/g, '')]
  if (node.type === 'string_content') return [node.text]
  if (/^([,:()]|->|string_end|parenthesized_expression|typed_parameter)$/.test(node.type)) return []
  if (node.childCount === 0) return [node.text]
  // A block's length says which statements are in it.
  const length =
    node.type === 'block' || node.type === 'argument_list'
      ? node.namedChildren.filter((each) => !isProse(each)).length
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
  const line = lineOf(node)
  if (node.type === 'integer' || node.type === 'float') {
    const sign = node.parent?.type === 'unary_operator' && node.previousSibling?.text === '-' ? -1 : 1
    return [{ kind: 'number', text: String(sign * Number(node.text.replaceAll('_', ''))), line }]
  }
  if (node.type !== 'string_content') return []
  if (/r/i.test(node.parent!.firstChild!.text)) return [{ kind: 'pattern', text: node.text, line }]
  const text = node.text.replaceAll(
    /\\(?:x(\w\w)|u(\w{4})|(.))/g,
    (all, short?: string, wide?: string, other = '') =>
      (short ?? wide) ? String.fromCharCode(Number.parseInt((short ?? wide)!, 16)) : (escapes[other] ?? all),
  )
  return [{ kind: 'text', text, line }]
}

function parametersOf({ node, role }: NonNullable<Site['function']>): Parameter[] {
  const written = field(node, 'parameters')!.namedChildren.filter(
    ({ type }) => !/comment|separator/.test(type),
  )
  return written.slice(role === 'function' ? 0 : 1).map((each) => ({
    name: /\w+/.exec(each.text)?.[0] ?? '',
    isOptional: each.type.includes('default'),
    isRest: each.text.startsWith('*'),
    type: field(each, 'type')?.text.replace(/^"(.*)"$/, '$1') ?? '',
  }))
}

const statementsOf = ({ nodes }: Site) =>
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
        nodes.flatMap((node) => (node.type === 'identifier' ? [[node.text, lineOf(node)]] : [])),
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

/** The expression that gives the probes of resources/behaviour/countersign_behaviour.py. */
export const pythonProbesOf = ({ folder, runtime }: Pick<Probes, 'folder' | 'runtime'>): string =>
  `(__import__("sys").path.append(${JSON.stringify(runtime)}) or __import__("countersign_behaviour").probes(${JSON.stringify(folder)}))`

export function withPythonProbes(path: string, text: string, root: Node, probes: Probes): string {
  const quote = JSON.stringify
  function inFront({ startIndex }: Node, code: string): Insertion {
    const indent = text.slice(text.lastIndexOf('\n', startIndex - 1) + 1, startIndex).replace('\uFEFF', '')
    return [startIndex, indent.trim() ? `${code}; ` : `${code}\n${indent}`]
  }
  const first = root.namedChildren.find((node) => !isProse(node) && node.type !== 'future_import_statement')
  if (!first) return text
  const insertions = [
    inFront(
      first,
      `_countersign_ = ${pythonProbesOf(probes)}; _countersign_.declare(${quote(path)}, globals())`,
    ),
  ]
  for (const site of sitesIn(root, null)) {
    if (!site.function) continue
    if (Object.hasOwn(probes.ids, site.name)) {
      const watch = `@_countersign_.watch(${quote(probes.ids[site.name])}, ${quote(site.function.role)})`
      insertions.push(inFront(site.function.node, watch))
    }
    for (const { statement, mark } of probes.marks.filter(({ name }) => name === site.name)) {
      const node = statementsOf(site)[Math.max(0, statement)]
      // Nothing but a case may stand among the cases of a `match`.
      const place = node?.type === 'case_clause' ? node.parent!.parent : node
      if (place) insertions.push(inFront(place, `_countersign_.mark(${quote(mark)})`))
    }
  }
  return withInsertions(text, insertions)
}
