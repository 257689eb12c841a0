import { lineIndex } from '../line-index.ts'
import type { ParseError, Parser } from './parser.ts'

const firstLine = (message: string) => message.split('\n')[0]!

const jsonWith =
  (comments: boolean): Parser =>
  async (text) => {
    const { visit, printParseErrorCode } = await import('jsonc-parser')
    let found: ParseError | null = null
    visit(
      text,
      {
        onError(code, _offset, _length, line) {
          const words = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&')
          found ??= { line: line + 1, message: words.toLowerCase() }
        },
      },
      { disallowComments: !comments, allowTrailingComma: comments, allowEmptyContent: comments },
    )
    return found
  }

export const json = jsonWith(false)
export const jsonc = jsonWith(true)

export const jsonLines: Parser = async (text, path) => {
  for (const [index, line] of text.split('\n').entries()) {
    const error = line.trim() && (await json(line, path))
    if (error) return { ...error, line: index + 1 }
  }
  return null
}

export const json5: Parser = async (text) => {
  const { default: library } = await import('json5')
  try {
    library.parse(text)
    return null
  } catch (error) {
    const { lineNumber, message } = error as Error & { lineNumber: number }
    return { line: lineNumber, message: message.replace(/^JSON5: | at \d+:\d+$/g, '') }
  }
}

/** `sameKeys` lets a mapping repeat a key, which some readers of YAML refuse and others do not. */
const yamlWith =
  (sameKeys: boolean): Parser =>
  async (text) => {
    const { isScalar, parseAllDocuments, visit } = await import('yaml')
    const lineAt = (offset: number) => lineIndex(text)(offset).line
    const documents = parseAllDocuments(text, {
      prettyErrors: false,
      uniqueKeys:
        !sameKeys && ((a, b) => isScalar(a) && isScalar(b) && a.value === b.value && a.value !== '<<'),
    })
    let found: ParseError | null = null
    for (const document of documents) {
      const [error] = document.errors
      if (error) return { line: lineAt(error.pos[0]), message: error.message }
      const anchors = new Set<string | undefined>()
      visit(document, {
        Value: (_, { anchor }) => void anchors.add(anchor),
        Alias(_, { source, range }) {
          if (!anchors.has(source))
            found ??= { line: lineAt(range![0]), message: `no anchor is named ${source}` }
        },
      })
    }
    return found
  }

export const yaml = yamlWith(false)
export const looseYaml = yamlWith(true)

export const toml: Parser = async (text) => {
  const { parse } = await import('smol-toml')
  try {
    parse(text, { integersAsBigInt: true })
    return null
  } catch (error) {
    const { line = 1, message } = error as Error & { line?: number }
    return { line, message: firstLine(message).replace('Invalid TOML document: ', '') }
  }
}

export const xml: Parser = async (text) => {
  const { SaxesParser } = await import('saxes')
  const parser = new SaxesParser({ position: false })
  // A document type may declare entities, and is not read.
  if (text.includes('<!DOCTYPE'))
    for (const [, name] of text.matchAll(/&([\w.-]+);/g)) parser.ENTITIES[name!] = ''
  let found: ParseError | null = null
  parser.on('error', ({ message }) => (found ??= { line: parser.line, message }))
  parser.write(text).close()
  return found
}

/** Readers of INI agree on little but the headings. */
export const ini: Parser = async (text) => {
  const at = text.split('\n').findIndex((line) => /^\[[^\]]*$/.test(line))
  return at === -1 ? null : { line: at + 1, message: 'a "[" is never closed' }
}

/** As Python's tools read it: every entry is under a heading, and has a value. */
export const pythonIni: Parser = async (text, path) => {
  const lines = text.split('\n')
  const first = lines.findIndex((line) => /^\s*[^\s#;]/.test(line))
  if (first !== -1 && !lines[first]!.trimStart().startsWith('['))
    return { line: first + 1, message: 'an entry comes before any section' }
  const bare = lines.findIndex((line) => /^[^\s#;[][^=:]*$/.test(line))
  return bare === -1 ? ini(text, path) : { line: bare + 1, message: 'an entry has no "="' }
}
