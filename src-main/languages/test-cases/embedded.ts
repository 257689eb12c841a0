// Tests that live in a source file: Rust's test modules, and examples in documentation.
import { annotationsLength, statementsOf } from '../statements.ts'
import { languageOf, normalised, tokensOf } from '../tokens.ts'

/**
 * A source file's code and its tests, apart. Joined in that order they are a file that compiles.
 * `inPlace` is the tests on the lines where they were.
 */
export function splitTests(path: string, text: string): { code: string; tests: string; inPlace: string } {
  const tokens = languageOf(path) === 'rust' ? tokensOf(path, text) : null
  const parts = { code: '', tests: '', inPlace: '' }
  let position = 0
  for (const statement of statementsOf(tokens ?? [], 'rust')) {
    const attributes = normalised(statement.slice(0, annotationsLength(statement))).join('')
    if (!/#\[(cfg\((all\()?test\b|(\w+::)?test\b)/.test(attributes)) continue
    const [start, end] = [statement[0]!.start, statement.at(-1)!.end]
    parts.code += text.slice(position, start)
    parts.tests += `${text.slice(start, end)}\n`
    parts.inPlace += text.slice(position, start).replace(/.+/g, '') + text.slice(start, end)
    position = end
  }
  return { ...parts, code: parts.code + text.slice(position) }
}

export interface Doctest {
  /** The item that it documents; null for the file itself. */
  item: string | null
  line: number
  lines: string[]
}

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length

function rustDoctests(text: string): Doctest[] {
  return [...text.matchAll(/(?:^\uFEFF?[ \t]*\/\/[/!].*\r?\n)+/gm)].flatMap(({ 0: comment, index }) => {
    const fenced = comment.split('```').filter((_, part) => part % 2 === 1)
    const lines = fenced
      .flatMap((code) => code.split('\n'))
      .map((line) => line.replace(/^\s*\/\/[/!]/, '').trim())
    const declaration = text.slice(index + comment.length, index + comment.length + 600)
    const item = /\b(?:fn|struct|enum|trait|type|mod|const(?! fn)|static|macro_rules!) +(\w+)/.exec(
      declaration,
    )?.[1]
    const own = comment.trimStart().startsWith('//!') ? null : (item ?? null)
    return fenced.length > 0 ? [{ item: own, line: lineAt(text, index), lines: lines.filter(Boolean) }] : []
  })
}

function pythonDoctests(path: string, text: string): Doctest[] {
  const tokens = text.includes('>>>') ? (tokensOf(path, text) ?? []) : []
  let item: string | null = null
  return tokens.flatMap((token, at) => {
    if (/^(def|class)$/.test(token.text)) item = tokens[at + 1]?.text ?? null
    const examples =
      token.kind === 'string' ? token.text.slice(0, -3).match(/>>> .*(?:\r?\n[ \t]*\S.*)*/g) : null
    const lines = examples
      ?.flatMap((example) => example.split(/\s*(?=>>> )/))
      .map((line) => line.trim().replace(/\s*\n\s*/g, '\n'))
    return lines ? [{ item, line: token.line, lines }] : []
  })
}

export function doctestsIn(path: string, text: string): Doctest[] {
  if (languageOf(path) === 'rust') return rustDoctests(text)
  return languageOf(path) === 'python' ? pythonDoctests(path, text) : []
}
