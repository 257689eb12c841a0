// A hunk put back as it was. Most of a refactor can be taken back unnoticed, so only hunks that look like new
// behaviour are.
import type { Hunk } from '../../core/change.ts'
import { linesOf } from '../../core/edits/byte-lines.ts'
import { plainText, type Token, tokensOf } from '../tokens.ts'
import type { Mutant } from './mutant.ts'

const LONGEST_HUNK = 600

const decides =
  /^([=!<>]=|[<>+*/%!-]|[+*/-]=|&&|\|\||\?\?|and|or|not|if|true|false|True|False|null|None|nil|break|continue|throw|raise)$/

/** What is left of code when its layout, its own names and the style of its declarations are taken away. */
function behaviourOf(tokens: readonly Token[]): string[] {
  return tokens.flatMap((token, at) => {
    const text = plainText(token).replace(/^([=!]=)=$/, '$1')
    const isMethod = tokens[at - 1]?.text === '.' && tokens[at + 1]?.text === '('
    return token.kind === 'string' || token.kind === 'number' || isMethod || decides.test(text) ? text : []
  })
}

/** The same statements, with only operators, constants or methods changed. */
const hasSameShape = (old: readonly Token[], now: readonly Token[]) =>
  old.length === now.length &&
  old.every(({ text, kind }, at) => text === now[at]!.text || (kind === now[at]!.kind && kind !== 'word'))

export interface Versions {
  path: string
  before: string
  after: string
  hunks: Hunk[]
}

/**
 * `isFix`: tests show that the change is meant to alter behaviour. `matters` tells the lines of a version in which
 * other faults can be put, which leaves out logging, messages and types.
 */
export function takeBacks(
  { path, before, after, hunks }: Versions,
  isFix: boolean,
  matters: (side: 'before' | 'after', line: number) => boolean,
): Mutant[] {
  const [oldTokens, newTokens] = [tokensOf(path, before), tokensOf(path, after)]
  if (!oldTokens || !newTokens) return []
  const [oldLines, newLines] = [linesOf(before), linesOf(after)]
  const within = (tokens: Token[], first: number, count: number) =>
    tokens.filter(({ line }) => line >= first && line < first + count)
  return hunks.flatMap(({ oldStart, oldLines: removed, newStart, newLines: added }): Mutant[] => {
    const [old, now] = [within(oldTokens, oldStart, removed), within(newTokens, newStart, added)]
    const acts =
      old.some(({ line }) => matters('before', line)) || now.some(({ line }) => matters('after', line))
    // New lines have faults of their own, among them that each statement is left out.
    if (old.length === 0 || !acts) return []
    const replacement = oldLines.slice(oldStart - 1, oldStart - 1 + removed).join('')
    const original = newLines.slice(newStart - 1, newStart - 1 + added).join('')
    if (Math.max(replacement.length, original.length) > LONGEST_HUNK) return []
    const wasMoved = after.replace(/\s/g, '').includes(replacement.replace(/\s/g, ''))
    const wording = (tokens: Token[]) =>
      String(
        behaviourOf(tokens)
          .filter((text) => !/^"[^]*\s/.test(text))
          .sort(),
      )
    const isAlike = now.length > 0 ? wording(old) === wording(now) : wasMoved
    if (isAlike || !(isFix || hasSameShape(old, now))) return []
    const start = newLines.slice(0, newStart - 1).join('').length
    const line = now[0]?.line ?? Math.max(1, Math.min(newStart, newLines.length))
    return [{ kind: 'hunk', start, end: start + original.length, replacement, line }]
  })
}
