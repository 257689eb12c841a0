// Finds where the lines of an old edit are today, and what undoes the edit there.
import { alignLines } from '../../../core/edits/align-lines.ts'
import { endedLike } from '../../../core/edits/byte-lines.ts'
import { mergeWords, placesIn, renamesBetween, shapeOf, trimmed, withRenamed, wordsOf } from './words.ts'

type Lines = readonly string[]

/** Lines `start` to `end` (from 0, end excluded) give way to `lines`. */
export interface Splice {
  start: number
  end: number
  lines: string[]
}

interface Place {
  path: string
  from: number
  to: number
}

const CONTEXT = 6
const SLACK = 4
const PLACES_COMPARED = 4
/** A line that occurs more often than this points nowhere. */
const COMMON = 20
const ALIKE = 0.5

const indentOf = (line: string) => /^[ \t]*/.exec(line)![0]

/** The lines of the edit itself count most, and its neighbours less the further off they are. */
const weightOf = (line: number, { start, end }: Splice) =>
  line >= start && line < end ? 3 : 1 / (line < start ? start - line : line - end + 1)

/** How much of `then`, around the edit, is in `now`: from 0 to 1. */
function resemblance(then: Lines, edit: Splice, now: Lines): number {
  const words = then.flatMap((line, at) =>
    wordsOf(line).map((word) => ({ word, weight: weightOf(at, edit) })),
  )
  const kept = placesIn(
    words.map(({ word }) => word),
    now.flatMap(wordsOf),
  )
  const total = (some: typeof words) => some.reduce((sum, { weight }) => sum + weight, 0)
  return words.length === 0 ? 1 : total(words.filter((_, at) => kept.has(at))) / total(words)
}

function reindented(lines: Lines, from: string, to: string): string[] {
  return lines.map((line) => {
    if (line.trim() === '') return line
    if (to.length >= from.length && to.endsWith(from)) return to.slice(0, to.length - from.length) + line
    const lost = from.endsWith(to) ? from.slice(0, from.length - to.length) : null
    if (lost !== null) return line.startsWith(lost) ? line.slice(lost.length) : line
    return line.startsWith(from) ? to + line.slice(from.length) : line
  })
}

/** The edit, made for `old`, remade for `now`. null if later work has changed the very words that it changes. */
function remade(old: Lines, edit: Splice, now: Lines, known: ReadonlyMap<string, string>): Splice | null {
  const { start, end } = edit
  const renames = new Map([...known, ...renamesBetween(old, now, (line) => line < start || line >= end)])
  const then = withRenamed(old, renames)
  const places = placesIn(trimmed(then), trimmed(now))
  const [nearest] = [...places]
    .filter(([at]) => then[at]!.trim() !== '')
    .sort(([a], [b]) => weightOf(b, edit) - weightOf(a, edit))
  const [from, to] = nearest ? [indentOf(then[nearest[0]]!), indentOf(now[nearest[1]]!)] : ['', '']
  const fitted = (lines: Lines) =>
    reindented(lines, from, to).map((line) => endedLike(line, now, nearest?.[1] ?? 0))
  // A file's line ends may be what the edit changed.
  const wanted = withRenamed(edit.lines, renames)
  const lines = nearest && then[nearest[0]] === now[nearest[1]] ? wanted : fitted(wanted)

  const [first, last] = [places.get(start), places.get(end - 1)]
  if (start === end) {
    // After the line above, unless only the line below says something.
    const aboveSaysMore = last !== undefined && (first === undefined || /\w/.test(then[start - 1]!))
    const at = aboveSaysMore ? last + 1 : first
    if (at !== undefined) return { start: at, end: at, lines }
  } else if (
    first !== undefined &&
    then.slice(start, end).every((_, at) => places.get(start + at) === first + at)
  )
    return { start: first, end: first + end - start, lines }

  const [above, newAbove] = [...places].findLast(([at]) => at < start) ?? [-1, -1]
  const [below, newBelow] = [...places].find(([at]) => at >= end) ?? [then.length, now.length]
  const [before, after] = [fitted(then.slice(above + 1, start)), fitted(then.slice(end, below))]
  const ours = now.slice(newAbove + 1, newBelow)
  const merged = mergeWords([...before, ...fitted(then.slice(start, end)), ...after], ours, [
    ...before,
    ...lines,
    ...after,
  ])
  const changed = merged ? alignLines(ours, merged) : []
  const [head, tail] = [changed[0], changed.at(-1)]
  if (!merged || !head || !tail) return null
  const offset = newAbove + 1
  return {
    start: offset + head.start,
    end: offset + tail.end,
    lines: merged.slice(head.newStart, tail.newEnd),
  }
}

/** Today's files, among which code may have moved. */
export class Relocator {
  readonly #files: ReadonlyMap<string, Lines>
  #index: Map<string, { path: string; line: number }[]> | undefined

  constructor(files: ReadonlyMap<string, Lines>) {
    this.#files = files
  }

  /** For the edits of a file that was `old`, and is now at `home`, if anywhere. */
  from(old: Lines, home: string | null): (edit: Splice) => { path: string; splice: Splice } | null {
    const atHome = (home !== null && this.#files.get(home)) || []
    const places = [...placesIn(trimmed(old), trimmed(atHome))]
    return (whole) => {
      const [from, to] = [Math.max(0, whole.start - CONTEXT), Math.min(old.length, whole.end + CONTEXT)]
      const [then, edit] = [
        old.slice(from, to),
        { ...whole, start: whole.start - from, end: whole.end - from },
      ]
      const inPlace = home !== null && {
        path: home,
        from: (places.findLast(([at]) => at < from)?.[1] ?? -1) + 1,
        to: places.find(([at]) => at >= to)?.[1] ?? atHome.length,
      }
      const linesAt = (place: Place) => this.#files.get(place.path)!.slice(place.from, place.to)
      const isUntouched = inPlace && linesAt(inPlace).join('') === then.join('')
      const ranked = (
        isUntouched ? [inPlace] : [...(inPlace ? [inPlace] : []), ...this.#likePlaces(then, edit)]
      )
        .map((place) => ({ place, score: resemblance(then, edit, linesAt(place)) }))
        .filter(({ score }) => score >= ALIKE)
        .sort((a, b) => b.score - a.score)
      const renames = renamesBetween(old, atHome, (line) => line < whole.start || line >= whole.end)
      for (const { place } of ranked) {
        const splice = remade(then, edit, linesAt(place), renames)
        if (splice)
          return {
            path: place.path,
            splice: { ...splice, start: splice.start + place.from, end: splice.end + place.from },
          }
      }
      return null
    }
  }

  /** Each line votes for the places where it, or a line of its shape, is today. */
  #likePlaces(then: Lines, edit: Splice): Place[] {
    const keysOf = (line: string) => (line.trim().length > 3 ? [`=${line.trim()}`, `~${shapeOf(line)}`] : [])
    this.#index ??= Map.groupBy(
      [...this.#files].flatMap(([path, lines]) =>
        lines.flatMap((text, line) => keysOf(text).map((key) => ({ key, path, line }))),
      ),
      ({ key }) => key,
    )
    const votes = new Map<string, { place: Place; weight: number }>()
    for (const [at, text] of then.entries()) {
      for (const hits of keysOf(text).map((key) => this.#index!.get(key) ?? [])) {
        for (const { path, line } of hits.length > COMMON ? [] : hits) {
          const place = { path, from: Math.max(0, line - at - SLACK), to: line - at + then.length + SLACK }
          const key = `${place.to} ${path}`
          votes.set(key, { place, weight: (votes.get(key)?.weight ?? 0) + weightOf(at, edit) / hits.length })
        }
      }
    }
    return [...votes.values()]
      .sort((a, b) => b.weight - a.weight)
      .slice(0, PLACES_COMPARED)
      .map(({ place }) => place)
  }
}
