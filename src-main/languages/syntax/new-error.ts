import { parsersFor } from './formats.ts'
import type { ParseError } from './parser.ts'

const inTemplates =
  /(^|\/)[_.]?(templates?|skeletons?|blueprints?|generators?|_layouts|_includes)[/-]|\{\{|[._-](template|tmpl|tpl|j2|jinja2?)\./i
const control =
  /\{%[^]*?%\}|\{#[^]*?#\}|<%(?![=-])[^]*?%>|\{\{-?\s*([#/^]|(if|else|end|range|with|define)\b)[^]*?\}\}|^[ \t]*\{\{-?\s*[\w.$][^\n]*\}\}[ \t]*$/gm
const value =
  /\{\{\{[\w .]+\}\}\}|\{\{-?\s*[\w.$(][^{}\n]*\}\}|<%[=-][^]*?%>|<\?(=|php)[^]*?\?>|\$\{\{?[\w .:-]+\}?\}|@[\w.]+@/g

/** Whether what keeps the text from parsing is its placeholders. */
async function isTemplate(path: string, text: string, parses: (text: string) => Promise<boolean>) {
  const filled = (word: string) => text.replace(control, '').replace(value, word)
  if (filled('x') === text) return false
  return inTemplates.test(path) || (await parses(filled('x'))) || parses(filled('0'))
}

/** Flow's types, Jekyll's front matter, and Qt's translations, which are named .ts. */
const isAnotherLanguage = (path: string, text: string) =>
  (/\.[cm]?jsx?$/.test(path) && /^\s*(\/\/|\/?\*+)\s*@(no)?flow\b/m.test(text)) ||
  (!/\.ya?ml$/.test(path) && !path.endsWith('.astro') && text.startsWith('---\n')) ||
  (path.endsWith('.ts') && text.startsWith('<?xml'))

const plain = (text: string) => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')

/** The first syntax error of a file that had none, or is new. `before` is null for a new file. */
export async function newSyntaxError(
  path: string,
  before: string | null,
  after: string,
): Promise<ParseError | null> {
  const text = plain(after)
  for (const parse of parsersFor(path)) {
    const error = await parse(text, path)
    if (!error || isAnotherLanguage(path, text)) return null
    const parses = async (other: string) => (await parse(other, path)) === null
    if (before !== null && !(await parses(plain(before)))) continue
    const mayBeTemplate =
      before === null ||
      inTemplates.test(path) ||
      /\.html?$/i.test(path) ||
      plain(before).search(value) !== -1
    if (mayBeTemplate && (await isTemplate(path, text, parses))) return null
    return {
      line: Math.max(1, Math.min(error.line, text.trimEnd().split('\n').length)),
      message: error.message.replace(/\.$/, '').slice(0, 200),
    }
  }
  return null
}
