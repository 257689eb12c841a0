// What the changed code compares its inputs with.
import type { Literal } from '../../languages/declarations/declaration.ts'

/** The most telling come first. */
export interface Hints {
  numbers: number[]
  texts: string[]
}

const LONGEST_TEXT = 40

const classes: Record<string, string[]> = {
  d: ['0', '9'],
  w: ['a', '_'],
  s: [' ', '\t'],
  n: ['\n'],
  r: ['\r'],
  t: ['\t'],
  D: ['a'],
  W: ['-'],
  S: ['a'],
  b: [''],
  B: [''],
}

const patternPiece = /\\x\w\w|\\u\w{4}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:P?<\w+>|<?[:=!])|\{[\d,]+\}|./gs

function choicesOf(piece: string): string[] {
  if (/^\\[xu]../.test(piece)) return [String.fromCharCode(Number.parseInt(piece.slice(2), 16))]
  if (piece.startsWith('\\')) return classes[piece.slice(1)] ?? [piece.slice(1)]
  if (piece.length > 2 && piece.startsWith('['))
    return (piece.slice(1, -1).match(/\\x\w\w|\\u\w{4}|\\.|./gs) ?? []).flatMap((each) =>
      each.length > 1 ? choicesOf(each) : each === '^' ? 'a' : each,
    )
  return /^(\(|[)^$*+?]$|\{\d)/.test(piece) ? [''] : [piece === '.' ? 'a' : piece]
}

/** Texts that a pattern, or a part of it, is likely to match. */
function samplesOf(pattern: string): string[] {
  const pieces = (pattern.match(patternPiece) ?? []).map((piece) =>
    piece === '|' ? ['\0|'] : choicesOf(piece),
  )
  const wholes = [0, -1].flatMap((at) =>
    pieces
      .map((each) => each.at(at))
      .join('')
      .split('\0|'),
  )
  return [...wholes, ...pieces.flat().filter((each) => each !== '\0|' && !/^[b-y]$/.test(each))]
}

export function hintsFrom(literals: readonly Literal[]): Hints {
  const numbers = literals.flatMap(({ kind, text }) => (kind === 'number' ? Number(text) : []))
  const texts = literals.flatMap(({ kind, text }) => {
    if (kind === 'pattern') return samplesOf(text)
    // A number may be a character's code, and a short text a set of characters.
    if (kind === 'number')
      return /^\d+$/.test(text) && +text > 8 && +text < 0x110000 ? String.fromCodePoint(+text) : []
    return [text, ...(/^\W{2,8}$/.test(text) ? text.split('') : [])]
  })
  return {
    numbers: [...new Set(numbers.filter(Number.isFinite))],
    texts: [...new Set(texts.filter((text) => text && text.length <= LONGEST_TEXT && text.isWellFormed()))],
  }
}
