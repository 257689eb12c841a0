// Faults in the languages that are only lexed. A few of them will not compile, and those are not counted.
import { contentOf } from '../tokens.ts'
import type { Fault, MutantKind } from './mutant.ts'
import { exemptTokens, type Span, type TokenSource } from './token-source.ts'
import {
  arithmetic,
  boundaries,
  isProse,
  logic,
  meetsAtBoundary,
  oppositeCalls,
  tidies,
  truths,
} from './vocabulary.ts'

const replaced = (code: TokenSource, kind: MutantKind, span: Span, replacement: string): Fault => ({
  kind,
  ...code.place(span),
  replacement,
})

function partsOf(code: TokenSource, [from, to]: Span, separator: RegExp): Span[] {
  const end = code.until(from, (at) => at >= to || separator.test(code.at(at)))
  return end < to ? [[from, end], ...partsOf(code, [end + 1, to], separator)] : [[from, to]]
}

/** A compiler rejects a name that nothing uses, so the condition stays, and is never evaluated. */
function constantFor(code: TokenSource, kind: MutantKind, span: Span, value: boolean): Fault {
  if (code.language === 'python') return replaced(code, kind, span, value ? 'True' : 'False')
  const written = `(${value ? 'true ||' : 'false &&'} (${code.source(span)}))`
  return { ...replaced(code, kind, span, String(value)), written }
}

function conditionFaults(code: TokenSource, whole: Span): Fault[] {
  const alternatives = partsOf(code, whole, /^(\|\||or)$/).map((part) => ({
    part,
    operands: partsOf(code, part, /^(&&|and)$/),
  }))
  const isBroken = alternatives.some(({ operands }) => operands.some(([from, to]) => from >= to))
  if (isBroken || /\blet\b|:=/.test(code.source(whole))) return []
  const operands = alternatives.flatMap(({ part, operands: all }) => [
    ...(alternatives.length > 1 ? [constantFor(code, 'operand', part, false)] : []),
    ...(all.length > 1 ? all.map((operand) => constantFor(code, 'operand', operand, true)) : []),
  ])
  const values = operands.length === 0 ? [false, true] : [alternatives.length > 1]
  return [...values.map((value) => constantFor(code, 'condition', whole, value)), ...operands]
}

const startsOperand = /^(return|in|case|else|if|elif|and|or|not|yield|lambda|range|chan|func|const|mut|as)$/

function isBinary(code: TokenSource, index: number): boolean {
  const { text, start, end } = code.tokens[index]!
  const [left, right] = [code.tokens[index - 1], code.tokens[index + 1]]
  if (
    !left ||
    !right ||
    startsOperand.test(left.text) ||
    (left.kind === 'mark' && !/^[)\]]$/.test(left.text))
  )
    return false
  const [before, after] = [left.end < start, right.start > end]
  if (before !== after || (!after && /^[<>*/=.-]/.test(right.text))) return false
  if (/^[<>]$/.test(text)) return before || code.language === 'python' || code.language === 'go'
  if (text === '*' && !before && left.text === ']' && code.language === 'go') return false
  const isBound =
    code.language === 'rust' && /^([A-Z][a-z]|'|\?)/.test(right.text) && /^[A-Z][a-z]/.test(left.text)
  return !isBound
}

function isIdleBoundary(code: TokenSource, index: number, condition: Span | undefined): boolean {
  if (!condition) return false
  const [from, to] = condition
  if (/\b(len\(.*\)|(len|size|length)(\(\))?) *(>|<=) *0$/.test(code.source(condition))) return true
  const keyword = code.tokens.findLastIndex(({ text }, at) => at < from && /^(if|elif)$/.test(text))
  const sides = [code.source([from, index]), code.source([index + 1, to])] as const
  const statementAt = (at: number) => code.source([at, code.endOfStatement(at)])
  if (code.at(to) === 'else') return meetsAtBoundary(...sides, code.at(keyword - 1), statementAt(to + 1))
  const body = code.bodyOf(keyword)
  let next = body[1]
  while (/^([;:{}]|else)$/.test(code.at(next))) next++
  return meetsAtBoundary(...sides, code.source(body), statementAt(next))
}

function operatorFault(code: TokenSource, index: number, condition: Span | undefined): Fault | null {
  const [text, next] = [code.at(index), code.at(index + 1)]
  const swapped = (kind: MutantKind, replacement: string, length = 1) =>
    replaced(code, kind, [index, index + length], replacement)
  if (boundaries.has(text))
    return isBinary(code, index) && !isIdleBoundary(code, index, condition)
      ? swapped('boundary', boundaries.get(text)!)
      : null
  if (arithmetic.has(text)) {
    const joinsText = [index - 1, index + 1].some((at) => code.tokens[at]?.kind === 'string')
    const isNeutral = text !== '%' && next === (/^[+-]/.test(text) ? '0' : '1')
    return !/^(\+\+|--)$/.test(text) && isBinary(code, index) && !joinsText && !isNeutral
      ? swapped('operator', arithmetic.get(text)!)
      : null
  }
  // The condition's own faults stand for the rest.
  if (condition) return null
  const isPython = code.language === 'python'
  if (logic.has(text) && (/^\w/.test(text) ? isPython : isBinary(code, index)))
    return swapped('operator', logic.get(text)!)
  if (isPython && text === 'is')
    return next === 'not' ? swapped('operator', 'is', 2) : swapped('operator', 'is not')
  const negates = isPython
    ? text === 'not' && code.at(index - 1) !== 'is'
    : text === '!' && /^([(=,{]|return|&&|\|\||=>|->)$/.test(code.at(index - 1))
  return negates ? swapped('operator', '') : null
}

function literalFault(code: TokenSource, index: number): Fault | null {
  const token = code.tokens[index]!
  const own: Span = [index, index + 1]
  // The comparison's own faults stand for these.
  if ([index - 1, index + 1].some((at) => /^([=!<>]=|[<>])$/.test(code.at(at)))) return null
  if (token.kind === 'word')
    return truths.has(token.text) && !/\bwhile ?\(?$/.test(code.source([Math.max(0, index - 2), index]))
      ? replaced(code, 'constant', own, truths.get(token.text)!)
      : null
  if (token.kind === 'number') {
    const [, whole, rest] = /^(0|[1-9]\d{0,14})(\.\d+|[lLfFdD]|[iu](?:\d+|size))?$/.exec(token.text) ?? []
    return whole && code.at(index - 1) !== '.'
      ? replaced(code, 'constant', own, `${Number(whole) + 1}${rest ?? ''}`)
      : null
  }
  const isCharacter = token.text.endsWith("'") && code.language !== 'python'
  const isTag = token.text.startsWith('`') || token.text.startsWith('//')
  const isFormat = /[{%]/.test(token.text)
  if (isCharacter || isTag || isProse(contentOf(token))) return null
  return replaced(code, isFormat ? 'value' : 'text', own, token.text.replace(/"""|'''|["']/, '$&~'))
}

function callFault(code: TokenSource, index: number): Fault | null {
  const [name, before] = [code.at(index), code.at(index - 1)]
  if (code.at(index + 1) !== '(' || /^(def|func|fn|\))$/.test(before)) return null
  if (oppositeCalls.has(name)) return replaced(code, 'call', [index, index + 1], oppositeCalls.get(name)!)
  const isPlainMethod = before === '.' && code.at(index + 2) === ')' && !/sort|reverse/.test(name)
  return isPlainMethod && tidies.test(name) ? replaced(code, 'call', [index - 1, index + 3], '') : null
}

/** Leaving out the first assignment to a name only stops the function from running. */
function declaresName(code: TokenSource, index: number): boolean {
  if (code.language !== 'python' || code.at(index + 1) !== '=') return false
  const start = code.tokens.findLastIndex(({ text }, at) => at < index && /^(def|class)$/.test(text))
  return !code.tokens.slice(start + 1, index).some(({ text }) => text === code.at(index))
}

function statementFault(code: TokenSource, index: number, exempt: Set<number>): Fault | null {
  const { language, tokens } = code
  if (!code.startsStatement(index) || !tokens[index]!.indent) return null
  const [first, end] = [code.at(index), code.endOfStatement(index)]
  const statement = code.source([index, end])
  if (first === 'return' && language === 'python')
    return /^return( None)?$/.test(statement) ? null : replaced(code, 'value', [index + 1, end], 'None')
  const isKeyword =
    /^(if|elif|while|for|switch|return|match|with|func|catch|try|yield|super|synchronized|let|var|val|const)$/.test(
      first,
    ) || statement.startsWith('this(')
  const acts =
    /^(\.|\(|\[|[+*/-]?=|\+\+|--)$/.test(code.at(index + 1)) || /^(break|continue|raise|del)$/.test(first)
  const isValue = language === 'rust' && code.at(end) !== ';'
  const assigned = code.until(index, (at) => at >= end || /^\+?=$/.test(code.at(at)))
  const isWhole =
    !/^[,:}]$/.test(code.at(end - 1)) &&
    code.until(index, (at) => at >= assigned || code.at(at) === ':') >= assigned
  if (isKeyword || !acts || isValue || !isWhole || declaresName(code, index)) return null
  if (assigned < end && exempt.has(assigned)) return null
  // A field of the JVM starts out that way.
  if (language === 'jvm' && /^this\.\w+ *= *(0|false|null)$/.test(statement)) return null
  const skipped = `if ${language === 'jvm' ? '(false)' : 'false'} { ${statement}; }`
  const span: Span = [index, end + Number(code.at(end) === ';' && language !== 'python')]
  const isOnlyOne = /^[:{]$/.test(code.at(index - 1)) && /^(raise|break|continue)$/.test(first)
  return {
    ...replaced(code, isOnlyOne ? 'value' : 'statement', span, ''),
    written: language === 'python' ? 'pass' : skipped,
  }
}

export function tokenFaults(code: TokenSource, lines: ReadonlySet<number>): Fault[] {
  const exempt = exemptTokens(code)
  let condition: Span | undefined
  return code.tokens.flatMap(({ kind, text, line }, index) => {
    if (condition && index >= condition[1]) condition = undefined
    if (exempt.has(index)) return []
    if (kind === 'word' && /^(if|elif)$/.test(text)) {
      const span = code.conditionOf(index)
      const faults = conditionFaults(code, span)
      if (faults.length > 0) condition = span
      return faults
    }
    if (!lines.has(line)) return []
    const inCondition = condition && index >= condition[0] ? condition : undefined
    return [
      kind === 'word' ? statementFault(code, index, exempt) : null,
      kind === 'word' ? callFault(code, index) : null,
      kind === 'mark' ? null : literalFault(code, index),
      kind === 'string' ? null : operatorFault(code, index, inCondition),
    ].filter((fault) => fault !== null)
  })
}
