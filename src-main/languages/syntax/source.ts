import { createRequire } from 'node:module'
import type { Workspace as Ruff } from '@astral-sh/ruff-wasm-nodejs'
import type { Node, Parser as TreeParser } from 'web-tree-sitter'
import { lineIndex } from '../line-index.ts'
import type { ParseError, Parser } from './parser.ts'

export const javaScript: Parser = async (text, path) => {
  const { parseSync } = await import('oxc-parser')
  const lang = /\.[cm]?js$/i.test(path) ? 'jsx' : undefined
  const errorAs = (sourceType?: 'commonjs' | 'module') =>
    parseSync(path, text, { lang, sourceType, showSemanticErrors: !/\.d\.[cm]?ts$/.test(path) }).errors[0]
  // Whether a .js file is a module is said elsewhere. The reading that gets further is the one that was meant.
  const errors: ParseError[] = []
  for (const sourceType of /\.jsx?$/i.test(path) ? (['module', 'commonjs'] as const) : [undefined]) {
    const error = errorAs(sourceType)
    if (!error) return null
    errors.push({ line: lineIndex(text)(error.labels.at(-1)?.start ?? 0).line, message: error.message })
  }
  return errors.toSorted((a, b) => b.line - a.line)[0]!
}

const scriptOrComment = /<!--[^]*?-->|(<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>)([^]*?)<\/script\s*>/gi

/** The scripts in a page or a component. Markup itself is never unreadable. */
export const scriptsInMarkup: Parser = async (text, path) => {
  for (const { 1: tag, 2: code = '', index } of text.matchAll(scriptOrComment)) {
    if (!tag || /\stype=(?!["']?(module|(text|application)\/javascript)\b)/i.test(tag)) continue
    const lang = /\slang=["']?(\w+)/.exec(tag)?.[1] ?? (path.endsWith('.astro') ? 'ts' : 'js')
    if (!/^[jt]sx?$/.test(lang)) continue
    // A component's scripts share their names, so one alone may export what it does not declare.
    const error = await javaScript(code, `script.${lang}`)
    if (error && !error.message.startsWith('Export '))
      return { ...error, line: error.line + lineIndex(text)(index + tag.length).line - 1 }
  }
  return null
}

let ruff: Ruff | undefined

export const python: Parser = async (text) => {
  const { default: library } = await import('@astral-sh/ruff-wasm-nodejs')
  // These rules are for a `return`, `yield`, `break` or `continue` out of place, which Python refuses to compile.
  const settings = { 'target-version': 'py314', lint: { select: ['F701', 'F702', 'F706', 'F707'] } }
  ruff ??= new library.Workspace(settings, library.PositionEncoding.Utf16)
  const [error] = ruff.check(text) as { message: string; start_location: { row: number } }[]
  return error ? { line: error.start_location.row, message: error.message } : null
}

export const css: Parser = async (text) => {
  const { parse } = await import('postcss')
  try {
    parse(text, { map: false })
    return null
  } catch (error) {
    const { line = 1, reason } = error as { line?: number; reason: string }
    return { line, message: reason }
  }
}

export const shell: Parser = async (text) => {
  if (/^#!.*\b(zsh|fish|csh)\b/.test(text)) return null
  const { parse } = await import('sh-syntax')
  return parse(text).then(
    () => null,
    ({ Pos, message }: Error & { Pos?: { Line: number } }) => ({ line: Pos?.Line ?? 1, message }),
  )
}

function firstError(root: Node): Node {
  let node = root
  for (;;) {
    const child = node.children.find(({ hasError, isMissing }) => hasError || isMissing)
    if (!child) return node
    node = child
  }
}

const treeParsers = new Map<string, Promise<TreeParser>>()

async function loadParser(name: string): Promise<TreeParser> {
  const file = `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`
  const { Language, Parser } = await import('web-tree-sitter')
  await Parser.init()
  return new Parser().setLanguage(await Language.load(createRequire(import.meta.url).resolve(file)))
}

export function treeParser(name: string): Promise<TreeParser> {
  if (!treeParsers.has(name)) treeParsers.set(name, loadParser(name))
  return treeParsers.get(name)!
}

export function grammar(name: string): Parser {
  return async (text) => {
    const tree = (await treeParser(name)).parse(`${text}\n`)!
    try {
      if (!tree.rootNode.hasError) return null
      const { isMissing, type, startPosition } = firstError(tree.rootNode)
      const message = isMissing ? `"${type}" is missing` : 'unexpected or unfinished code'
      return { line: startPosition.row + 1, message }
    } finally {
      tree.delete()
    }
  }
}

const inBraceLanguage =
  /"""[^]*?"""|'''[^]*?'''|R"(\w*)\([^]*?\)\1"|"(?:\$\{[^{}\n]*\}|[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`|\burl\([^)"'\n]*\)|\/\/.*|\/\*[^]*?\*\/|^[ \t]*#\s*(?:define|error|pragma|region)\b(?:.*\\\n)*.*|[()[\]{}]/gm

/** Without a parser for a language, its brackets still show a text that was cut off. */
export const brackets: Parser = async (text) => {
  // Each branch of a preprocessor's condition may open the same block.
  if (/^[ \t]*#\s*(else|elif|if 0)\b/m.test(text)) return null
  const open: RegExpExecArray[] = []
  const at = ({ 0: bracket, index }: RegExpExecArray, what: string): ParseError => ({
    line: lineIndex(text)(index).line,
    message: `a "${bracket}" ${what}`,
  })
  for (const match of text.matchAll(inBraceLanguage)) {
    if (match[0].length > 1) continue
    if ('([{'.includes(match[0])) open.push(match)
    else {
      const opening = open.pop()
      if (!opening) return at(match, 'closes nothing')
      if (!['()', '[]', '{}'].includes(opening[0] + match[0])) return at(opening, 'is never closed')
    }
  }
  return open.length > 0 ? at(open.at(-1)!, 'is never closed') : null
}
