import { diffArrays } from 'diff'

const MOST_PARTS = 3

const tokensOf = (line: string): string[] => line.match(/\s*(?:[\w$]+|[=!<>&|+*/?-]+|\S)|\s+$/g) ?? []
const isSame = (a: string, b: string) => a.trim().replaceAll('"', "'") === b.trim().replaceAll('"', "'")

/** A word that is put before another must not run into it. */
const joined = (left: string, right: string) =>
  left + (/[\w$]$/.test(left) && /^[\w$]/.test(right) ? ' ' : '') + right

/**
 * A small model often mends one place in a line and spoils another. This gives the line with each of its
 * edits alone, and then with all of them. What it left alone keeps the file's own spacing and quotes.
 */
export function partsOf(original: string, answer: string): string[] {
  const indent = /^\s*/.exec(original)?.[0] ?? ''
  const old = tokensOf(` ${original.trim()}`)
  const edits: { from: number; to: number; text: string }[] = []
  let at = 0
  for (const { added, removed, value } of diffArrays(old, tokensOf(` ${answer.trim()}`), {
    comparator: isSame,
  })) {
    const [from, to] = [at, added ? at : at + value.length]
    const text = added ? value.join('') : ''
    const last = edits.at(-1)
    if ((added || removed) && last?.to === from) Object.assign(last, { to, text: last.text + text })
    else if (added || removed) edits.push({ from, to, text })
    at = to
  }
  const lineWith = (chosen: typeof edits) =>
    indent +
    chosen
      .reduceRight((tokens, { from, to, text }) => tokens.toSpliced(from, to - from, text), old)
      .reduce(joined, '')
      .trim()
  const alone = edits.length > 1 && edits.length <= MOST_PARTS ? edits.map((edit) => lineWith([edit])) : []
  return edits.length > 0 ? [...alone, lineWith(edits)] : []
}
