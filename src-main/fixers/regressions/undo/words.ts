// Lines compared word by word, for code that was edited again after the edit that is to be undone.
import { alignLines } from '../../../core/edits/align-lines.ts'
import { byteString, fromByteString, linesOf } from '../../../core/edits/byte-lines.ts'
import { mergeBytes } from '../../../core/edits/merge.ts'

type Lines = readonly string[]

const NAME = /[A-Za-z_$\x80-\xff][\w$\x80-\xff]*/g
const TOKEN = /[\w$\x80-\xff]+|[ \t]+|[<>=!&|+*/%^-]+|[^]/g

export const wordsOf = (line: string): string[] => line.match(TOKEN)?.filter((word) => word.trim()) ?? []

/** A line without its names and spacing. */
export const shapeOf = (line: string): string => line.replace(NAME, 'n').replace(/\s+/g, '')

/** For each item of `before` that is still there, its place in `after`. */
export function placesIn(before: Lines, after: Lines): Map<number, number> {
  const places = new Map<number, number>()
  let [at, newAt] = [0, 0]
  const last = { start: before.length, end: 0, newEnd: 0 }
  for (const { start, end, newEnd } of [...alignLines(before, after), last]) {
    while (at < start) places.set(at++, newAt++)
    ;[at, newAt] = [end, newEnd]
  }
  return places
}

export const trimmed = (lines: Lines): string[] => lines.map((line) => line.trim())

/** From 0 to 1. */
export function likeness(a: string, b: string): number {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)]
  return (2 * placesIn(ours, theirs).size) / Math.max(1, ours.length + theirs.length)
}

/** The names that have given way to new ones, going by the lines of `before` that `counts`. */
export function renamesBetween(before: Lines, after: Lines, counts: (line: number) => boolean) {
  const namesIn = (lines: Lines) => new Set(lines.join('').match(NAME))
  const [old, now] = [namesIn(before), namesIn(after)]
  const renames = new Map<string, string>()
  for (const { start, end, newStart, newEnd } of alignLines(trimmed(before), trimmed(after))) {
    const [from, to] = [before.slice(start, end), after.slice(newStart, newEnd)]
    for (const [at, newAt] of placesIn(from.map(shapeOf), to.map(shapeOf))) {
      if (!counts(start + at) || likeness(from[at]!, to[newAt]!) < 0.5) continue
      const names = to[newAt]!.match(NAME) ?? []
      for (const [index, name] of (from[at]!.match(NAME) ?? []).entries()) {
        const other = names[index]
        if (other && !now.has(name) && !old.has(other)) renames.set(name, other)
      }
    }
  }
  return renames
}

export const withRenamed = (lines: Lines, renames: ReadonlyMap<string, string>): string[] =>
  lines.map((line) => line.replace(NAME, (name) => renames.get(name) ?? name))

/** A merge in which two edits to one line conflict only if they touch the same word. */
export function mergeWords(base: Lines, ours: Lines, theirs: Lines): string[] | null {
  const oneToALine = (lines: Lines) =>
    fromByteString((lines.join('').match(TOKEN) ?? []).map((token) => `${JSON.stringify(token)}\n`).join(''))
  const merged = mergeBytes(oneToALine(base), oneToALine(ours), oneToALine(theirs))
  const tokens = merged && linesOf(byteString(merged)).map((line) => JSON.parse(line) as string)
  return tokens && linesOf(tokens.join(''))
}
