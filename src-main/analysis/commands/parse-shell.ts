import { createRequire } from 'node:module'
import type { Node, Parser } from 'web-tree-sitter'
import { certainVariables, decodeEscapes, UNKNOWN, type Variables, wordValue } from './words.ts'

/** What a program reads on standard input: text, which may be `UNKNOWN`, or nothing. */
type Input = { text: string; downloaded: boolean } | null

export interface Invocation {
  words: string[]
  input: Input
  /** One of its words comes from `$(curl …)` or `<(curl …)`. */
  takesDownload: boolean
}

export type ShellPart = { source: string; line: number; endLine: number } & (
  | ({ kind: 'command' } & Invocation)
  | { kind: 'write'; target: string; appends: boolean; empties: boolean }
  | { kind: 'unreadable' }
)

async function loadParser(): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter')
  await Parser.init()
  const grammar = createRequire(import.meta.url).resolve('tree-sitter-bash/tree-sitter-bash.wasm')
  return new Parser().setLanguage(await Language.load(grammar))
}

let parser: Promise<Parser> | undefined

/** The tree's own `parent` searches from the root each time, which is slow in a long script. */
const parents = new WeakMap<Node, Node>()

function descendantsOf(root: Node): Node[] {
  const nodes: Node[] = []
  const pending = [root]
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node)
    for (const child of node.namedChildren.toReversed()) {
      parents.set(child, node)
      pending.push(child)
    }
  }
  return nodes
}

const downloads = (node: Node) =>
  node
    .descendantsOfType('word')
    .some(({ text }) => /(^|\/)(curl|wget|iwr|irm|invoke-(webrequest|restmethod))$/i.test(text))

/** The grammar hangs a redirection on the whole list or pipeline; the shell gives it to the last command. */
function redirectsOf(command: Node): Node[] {
  const redirects = command.childrenForFieldName('redirect')
  for (let node = command, parent = parents.get(node); parent; node = parent, parent = parents.get(node)) {
    if (parent.type === 'redirected_statement')
      return [...redirects, ...parent.childrenForFieldName('redirect')]
    if (!/^(list|pipeline|negated_command)$/.test(parent.type) || parent.lastNamedChild?.id !== node.id) break
  }
  return redirects
}

function wordsOf(command: Node, variables: Variables): string[] {
  // Words after a redirection's target are arguments too.
  const late = redirectsOf(command).flatMap((redirect) => [
    ...redirect.childrenForFieldName('destination').slice(1),
    ...redirect.childrenForFieldName('argument'),
  ])
  const nodes = [
    ...command.childrenForFieldName('name'),
    ...command.childrenForFieldName('argument'),
    ...late,
  ]
  const source = command.text
  const words: string[] = []
  let end = -Infinity
  for (const node of nodes) {
    // The grammar splits a word at a line continuation, and sometimes at an escape. The shell does not.
    const gap = end < 0 ? ' ' : source.slice(end - command.startIndex, node.startIndex - command.startIndex)
    const continues = node.endIndex <= command.endIndex && /^(\\\n)*$/.test(gap)
    words.push((continues ? (words.pop() ?? '') : '') + wordValue(node, variables))
    end = node.endIndex
  }
  return words
}

const expands = (heredoc: Node) =>
  !/['"\\]/.test(heredoc.children.find(({ type }) => type === 'heredoc_start')?.text ?? '')

function redirectedInput(command: Node, variables: Variables): Input {
  for (const redirect of redirectsOf(command).toReversed()) {
    const downloaded = downloads(redirect)
    if (redirect.type === 'heredoc_redirect') {
      const body = redirect.children.find(({ type }) => type === 'heredoc_body')?.text ?? ''
      return {
        text: expands(redirect) ? body.replace(/\$(\w+|\{[^}]*\}|\([^)]*\))/g, UNKNOWN) : body,
        downloaded,
      }
    }
    const word = redirect.lastNamedChild
    if (redirect.type === 'herestring_redirect' && word)
      return { text: wordValue(word, variables), downloaded }
    if (/^0?<(?!\s*\/dev\/null)/.test(redirect.text)) return { text: UNKNOWN, downloaded }
  }
  return null
}

function outputOf(stage: Node | null, variables: Variables): string {
  if (stage?.type !== 'command') return UNKNOWN
  const [program, ...rest] = wordsOf(stage, variables)
  if (program === 'cat' && rest.length === 0) return redirectedInput(stage, variables)?.text ?? UNKNOWN
  if (program === 'printf' && rest.length === 1) return decodeEscapes(rest.join(''))
  if (program !== 'echo') return UNKNOWN
  return decodeEscapes(rest.slice(/^-[neE]+$/.test(rest[0] ?? '') ? 1 : 0).join(' '))
}

function pipedInput(command: Node, variables: Variables): Input {
  for (let node = command, parent = parents.get(node); parent; node = parent, parent = parents.get(node)) {
    if (parent.type !== 'pipeline') continue
    // In `cat <<END | sh`, the grammar puts the rest of the pipeline inside the here-document.
    const outer = parents.get(parent)
    const heredocOwner = outer?.type === 'heredoc_redirect' ? parents.get(outer)?.namedChildren[0] : null
    const previous = parent.namedChildren[parent.namedChildren.indexOf(node) - 1] ?? heredocOwner
    if (previous) return { text: outputOf(previous, variables), downloaded: downloads(parent) }
  }
  return null
}

function hidesSubstitution(node: Node): boolean {
  if (node.type === 'heredoc_body' && !(node.parent && expands(node.parent))) return false
  const parsed = node.namedChildren.filter(({ type }) => type === 'command_substitution')
  const rest = parsed.reduce((text, part) => text.replace(part.text, ''), node.text)
  return /`|\$\((?!\()/.test(rest.replace(/\\./gs, ''))
}

function partOf(node: Node, variables: Variables): ShellPart | null {
  const place = () => ({
    source: node.text,
    line: node.startPosition.row + 1,
    endLine: node.endPosition.row + 1,
  })
  if (node.type === 'command') {
    const heredoc = redirectsOf(node).find(({ type }) => type === 'heredoc_redirect')
    return {
      ...place(),
      ...(heredoc && { endLine: heredoc.endPosition.row + 1 }),
      kind: 'command',
      words: wordsOf(node, variables),
      input: redirectedInput(node, variables) ?? pipedInput(node, variables),
      takesDownload: node.descendantsOfType(['command_substitution', 'process_substitution']).some(downloads),
    }
  }
  if (node.type !== 'file_redirect')
    return hidesSubstitution(node) ? { ...place(), kind: 'unreadable' } : null
  const operator = node.children.find(({ isNamed }) => !isNamed)?.type ?? ''
  const target = node.childForFieldName('destination')
  if (!target || !operator.includes('>') || /^(number|process_substitution)$/.test(target.type)) return null
  if (operator === '>&' && target.type.endsWith('expansion')) return null
  const writer = parents.get(node)?.childForFieldName('body')?.text ?? ''
  return {
    ...place(),
    source: parents.get(node)?.text ?? node.text,
    kind: 'write',
    target: wordValue(target, variables),
    appends: operator.includes('>>'),
    empties: /^(|:|true|cat\s+\/dev\/null|(echo|printf)(\s+-n)?(\s+(''|""))?)$/.test(writer),
  }
}

function firstError(node: Node): Node {
  const child = node.children.find(({ hasError, isMissing }) => hasError || isMissing)
  return node.isError || !child || child.isMissing ? node : firstError(child)
}

/** Every command and every write in a script, however deeply it is nested. */
export async function parseShell(text: string): Promise<ShellPart[]> {
  const script = text.replaceAll('\r\n', '\n')
  const tree = (await (parser ??= loadParser())).parse(script)
  if (!tree) return [{ kind: 'unreadable', source: script, line: 1, endLine: 1 }]
  try {
    const root = tree.rootNode
    const variables = certainVariables(root, script)
    const nodes = descendantsOf(root).filter(({ type }) =>
      /^(command|file_redirect|heredoc_body|word|regex)$/.test(type),
    )
    const parts = nodes.flatMap((node) => partOf(node, variables) ?? [])
    if (!root.hasError) return parts
    const { text: source, startPosition, endPosition } = firstError(root)
    return [
      ...parts,
      { kind: 'unreadable', source, line: startPosition.row + 1, endLine: endPosition.row + 1 },
    ]
  } finally {
    tree.delete()
  }
}
