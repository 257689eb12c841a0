import { numbered } from '../excerpt.ts'
import { splitLines } from '../project-view.ts'

const wordsOf = (line: string): string[] => line.match(/\w+|[^\w\s]/g) ?? []

/** From 0 to 1: the share of words and signs that two lines have in common. */
export function likeness(a: string, b: string): number {
  const [mine, theirs] = [wordsOf(a), wordsOf(b)]
  const total = mine.length + theirs.length
  let shared = 0
  for (const word of mine) {
    const index = theirs.indexOf(word)
    if (index === -1) continue
    theirs.splice(index, 1)
    shared += 1
  }
  return total === 0 ? 0 : (2 * shared) / total
}

const MOST_LINES_COMPARED = 20_000

/** What the file really says where `old` most nearly matches. */
export function nearestTo(text: string, old: string): string | null {
  const wanted = splitLines(old.trim())
  const anchor = wanted.reduce((longest, line) => (line.length > longest.length ? line : longest))
  const lines = splitLines(text).slice(0, MOST_LINES_COMPARED)
  const scores = lines.map((line) => (line.length > 4 * anchor.length + 200 ? 0 : likeness(line, anchor)))
  const best = Math.max(...scores)
  if (best < 0.4) return null
  const start = Math.max(scores.indexOf(best) - wanted.indexOf(anchor) - 1, 0)
  return numbered(lines.slice(start, start + Math.min(wanted.length, 20) + 2), start + 1).join('\n')
}

/** The line on which each occurrence of `old` starts. */
export function occurrences(text: string, old: string): number[] {
  const lines: number[] = []
  let line = 1
  let counted = 0
  for (let at = text.indexOf(old); at !== -1; at = text.indexOf(old, at + 1)) {
    lines.push((line += text.slice(counted, at).split('\n').length - 1))
    counted = at
  }
  return lines
}

/** Files are shown with line numbers, and some models copy those too. */
export function withoutLineNumbers(text: string): string {
  return splitLines(text).every((line) => /^\d+\|/.test(line)) ? text.replace(/^\d+\| ?/gm, '') : text
}
