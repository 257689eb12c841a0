// Cuts a past edit into hunks, and works out what undoes each of them, then and today.
import { sameBytes, textOf } from '../../../core/bytes.ts'
import { alignLines } from '../../../core/edits/align-lines.ts'
import { isBinary, linesIn } from '../../../core/edits/byte-lines.ts'
import { foldRenames } from '../../../core/edits/line-diff.ts'
import { withRenames } from '../../../core/edits/renames.ts'
import type { FileEdit } from '../../../core/revision.ts'
import { doctestsIn } from '../../../languages/test-cases/embedded.ts'
import { touchedTests } from '../../../runners/test-files.ts'
import { Relocator, type Splice } from './relocate.ts'
import { type Undo, undone } from './undo.ts'
import { likeness } from './words.ts'

export interface Hunk {
  /** On the code as the edit left it. */
  atTheTime: Undo
  /** null when later work has rewritten it. */
  today: Undo | null
  removed: string[]
  added: string[]
  /** The same edit line by line, where that makes several. */
  parts: Hunk[]
}

const MOST_LINES_PAIRED = 60

/** Each line that replaces one like it, and each run of lines between those. */
function partsOf(after: readonly string[], { start, end, lines }: Splice): Splice[] {
  if (end - start + lines.length > MOST_LINES_PAIRED) return []
  const parts: Splice[] = []
  let [at, oldAt] = [start, 0]
  const between = (to: number, oldTo: number) => {
    if (to > at || oldTo > oldAt) parts.push({ start: at, end: to, lines: lines.slice(oldAt, oldTo) })
  }
  for (const [index, line] of lines.entries()) {
    const scores = after.slice(at, end).map((other) => likeness(line, other))
    const best = Math.max(0, ...scores)
    if (best < 0.6) continue
    const twin = at + scores.indexOf(best)
    between(twin, index)
    parts.push({ start: twin, end: twin + 1, lines: [line] })
    ;[at, oldAt] = [twin + 1, index + 1]
  }
  between(end, lines.length)
  return parts.length > 1 ? parts : []
}

function editsTests(undo: Undo, base: Uint8Array): boolean {
  const { path } = undo
  const next = undone([undo], () => ({ bytes: base, mode: 0 })).get(path)!.bytes
  const examplesIn = (bytes: Uint8Array) =>
    doctestsIn(path, textOf(bytes))
      .flatMap(({ lines }) => lines)
      .join('\n')
  return touchedTests({ path, base, next }, () => false) !== null || examplesIn(base) !== examplesIn(next)
}

/** `later` leads from the end of `step` to today's code. Hunks that change tests or their settings are left out. */
export function hunksOfStep(step: FileEdit[], later: FileEdit[]): Hunk[] {
  const today = new Map(
    [...step, ...later].map(({ path, next, mode }) => [path, next && { bytes: next, mode }]),
  )
  const movedTo = new Map(withRenames(later).map(({ path, renamedFrom }) => [renamedFrom, path]))
  const relocator = new Relocator(
    new Map(
      [...today].flatMap(([path, file]) =>
        file && !isBinary(file.bytes) ? [[path, linesIn(file.bytes)]] : [],
      ),
    ),
  )

  return foldRenames(withRenames(step)).flatMap(
    ({ path, base, next, baseMode, mode, renamedFrom }): Hunk[] => {
      const home = today.get(path) ? path : (movedTo.get(path) ?? null)
      const now = home === null ? null : today.get(home)!.bytes
      const whole = (undo: Undo, holds: boolean, [removed, added] = [[], []] as string[][]): Hunk => ({
        atTheTime: undo,
        today: holds ? { ...undo, path: home ?? path } : null,
        removed: removed!,
        added: added!,
        parts: [],
      })
      const move = renamedFrom
        ? [whole({ path, moveTo: renamedFrom }, home !== null && !today.get(renamedFrom))]
        : []
      if (!base || !next || isBinary(base) || isBinary(next)) {
        const lines = [base, next].map((bytes) => (isBinary(bytes) ? [] : linesIn(bytes)))
        return [
          whole({ path, file: base && { bytes: base, mode: baseMode } }, sameBytes(now, next), lines),
          ...move,
        ]
      }
      const [before, after] = [linesIn(base), linesIn(next)]
      const relocate = relocator.from(after, now && !isBinary(now) ? home : null)
      const hunkOf = (splice: Splice, parts: Splice[]): Hunk => {
        const undo = home === path && sameBytes(now, next) ? { path, splice } : relocate(splice)
        return {
          atTheTime: { path, splice },
          today: undo && !editsTests(undo, today.get(undo.path)!.bytes) ? undo : null,
          removed: splice.lines,
          added: after.slice(splice.start, splice.end),
          parts: parts.map((part) => hunkOf(part, [])),
        }
      }
      const hunks = alignLines(after, before)
        .map(({ start, end, newStart, newEnd }) => ({ start, end, lines: before.slice(newStart, newEnd) }))
        .filter((splice) => !editsTests({ path, splice }, next))
        .map((splice) => hunkOf(splice, partsOf(after, splice)))
      return [
        ...hunks,
        ...(baseMode === mode ? [] : [whole({ path, mode: baseMode }, home !== null)]),
        ...move,
      ]
    },
  )
}
