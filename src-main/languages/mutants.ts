import { endOfLine } from './statements.ts'
import { type Language, languageOf, type Token, tokensOf } from './tokens.ts'

/** A small fault: the text from `start` to `end`, replaced. */
export interface Mutant {
  line: number
  start: number
  end: number
  replacement: string
  /** From 0, for the kinds that a test is most likely to notice and a compiler to accept. */
  rank: number
}

const opposites: Record<string, string> = {
  '===': '!==',
  '!==': '===',
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>': '<=',
  '<=': '>',
  '>=': '<',
  '&&': '||',
  '||': '&&',
  and: 'or',
  or: 'and',
  '+': '-',
  '-': '+',
  '*': '/',
  '/': '*',
  '%': '*',
  '+=': '-=',
  '-=': '+=',
  true: 'false',
  false: 'true',
  True: 'False',
  False: 'True',
}

/** Put after `return`, they leave any expression well formed and lose its value. */
const losesValue: Partial<Record<Language, string>> = { javascript: ' void', python: ' None and' }

/** Faults in these mostly hang, or stop the file from loading, and neither shows that a test checks anything. */
const leftAlone = /^\s*(for|while|import|from|use|package|@|#\[|export (\*|\{))|\brequire\(/

function negatedCondition(tokens: Token[], at: number, text: string, language: Language) {
  const opener = language === 'python' ? ':' : '{'
  let end = at + 1
  if (language === 'javascript' || language === 'jvm') end += (tokens[end]?.span ?? 0) + 1
  else
    while (
      end < tokens.length &&
      tokens[end]!.text !== opener &&
      (end === at + 1 || tokens[end]!.indent === null)
    )
      end += tokens[end]!.span + 1
  const whole = tokens.slice(at + 1, end)
  const condition = whole.slice(whole.findLastIndex((token) => token.text === ';') + 1)
  if (condition.length === 0 || condition[0]!.text === 'let') return null
  const [start, stop] = [condition[0]!.start, condition.at(-1)!.end]
  return {
    start,
    end: stop,
    replacement: `(${language === 'python' ? 'not ' : '!'}(${text.slice(start, stop)}))`,
  }
}

/** A call or an assignment that has a line to itself. */
function droppedStatement(tokens: Token[], at: number, language: Language) {
  const [before, token, next] = [tokens[at - 1], tokens[at]!, tokens[at + 1]]
  const end = endOfLine(tokens, at)
  const isWhole =
    !/^[,{:.]$/.test(tokens[end - 1]!.text) &&
    tokens[end]?.text !== '.' &&
    !/^[,(.=[]$/.test(before?.text ?? '')
  if (!token.indent || !isWhole || !/^(\.|=|\[)$/.test(next?.text ?? '')) return null
  return { start: token.start, end: tokens[end - 1]!.end, replacement: language === 'python' ? 'pass' : '{}' }
}

function faultAt(tokens: Token[], at: number, text: string, language: Language): Omit<Mutant, 'line'> | null {
  const { kind, text: found, start, end, indent } = tokens[at]!
  const ranked = <T>(rank: number, fault: T | null) => fault && { ...fault, rank }
  const replaced = (rank: number, replacement: string) => ({ start, end, replacement, rank })
  const next = tokens[at + 1]
  if (found === 'if' && kind === 'word') return ranked(0, negatedCondition(tokens, at, text, language))
  const givesValue =
    (found === 'return' || found === '=>') && next?.indent === null && !/^[;}]$/.test(next.text)
  if (givesValue && losesValue[language] && !(found === '=>' && next.text === '{'))
    return replaced(1, found + losesValue[language])
  const spaced = kind === 'word' || (/\s/.test(text[start - 1] ?? '') && /\s/.test(text[end] ?? ''))
  if (kind !== 'string' && spaced && Object.hasOwn(opposites, found)) return replaced(1, opposites[found]!)
  if (kind === 'number' && /^\d+$/.test(found)) return replaced(2, String(BigInt(found) + 1n))
  // A string on a line of its own is documentation.
  const isText = kind === 'string' && !(indent !== null && next?.indent !== null) && !found.startsWith('/')
  const isCharacter = found.endsWith("'") && !losesValue[language]
  if (isText && !isCharacter) return replaced(3, found.replace(/"""|'''|["'`]/, '$&~'))
  return kind === 'word' ? ranked(2, droppedStatement(tokens, at, language)) : null
}

/** The faults that can be put into these lines, in the order of the file. */
export function mutantsOf(path: string, text: string, lines: ReadonlySet<number>): Mutant[] {
  const [language, tokens] = [languageOf(path), tokensOf(path, text)]
  if (!language || !tokens) return []
  const sourceLines = text.split('\n')
  return tokens.flatMap(({ line }, at) => {
    const fault =
      lines.has(line) && !leftAlone.test(sourceLines[line - 1] ?? '') && faultAt(tokens, at, text, language)
    return fault ? [{ ...fault, line }] : []
  })
}

export const withMutant = (text: string, { start, end, replacement }: Mutant): string =>
  text.slice(0, start) + replacement + text.slice(end)
