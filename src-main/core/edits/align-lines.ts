import { diffArrays } from 'diff'

/** Lines `start` to `end` of the old text (from 0, end excluded) give way to `newStart` to `newEnd` of the new. */
export interface Replacement {
  start: number
  end: number
  newStart: number
  newEnd: number
}

type Lines = readonly string[]

/** An exact diff costs the square of this, so anything larger is first cut at lines that occur once. */
const EXACT_EDITS = 300

function trim(before: Lines, after: Lines, { start, end, newStart, newEnd }: Replacement): Replacement {
  for (; start < end && newStart < newEnd && before[start] === after[newStart]; newStart++) start++
  for (; start < end && newStart < newEnd && before[end - 1] === after[newEnd - 1]; newEnd--) end--
  return { start, end, newStart, newEnd }
}

function alignExactly(before: Lines, after: Lines, range: Replacement): Replacement[] | null {
  const { start, end, newStart, newEnd } = range
  if (start === end && newStart === newEnd) return []
  if (start === end || newStart === newEnd) return [range]
  const parts = diffArrays(before.slice(start, end), after.slice(newStart, newEnd), {
    maxEditLength: EXACT_EDITS,
  })
  if (!parts) return null
  const found: Replacement[] = []
  let open = { start, end: start, newStart, newEnd: newStart }
  for (const { added, removed, count } of parts) {
    if (added || removed) {
      if (found.at(-1) !== open) found.push(open)
      open[added ? 'newEnd' : 'end'] += count
    } else {
      const [at, newAt] = [open.end + count, open.newEnd + count]
      open = { start: at, end: at, newStart: newAt, newEnd: newAt }
    }
  }
  return found
}

/** Where each line is, or -1 for a line that is repeated. */
function positions(lines: Lines, start: number, end: number): Map<string, number> {
  const found = new Map<string, number>()
  for (let index = start; index < end; index++)
    found.set(lines[index]!, found.has(lines[index]!) ? -1 : index)
  return found
}

interface Anchor {
  at: number
  newAt: number
  previous: Anchor | undefined
}

/** The last of the longest run of lines that occur once on each side, and in the same order. */
function lastAnchor(before: Lines, after: Lines, range: Replacement): Anchor | undefined {
  const inAfter = positions(after, range.newStart, range.newEnd)
  const runEnds: Anchor[] = []
  for (const [line, at] of positions(before, range.start, range.end)) {
    const newAt = inAfter.get(line) ?? -1
    if (at < 0 || newAt < 0) continue
    let [low, high] = [0, runEnds.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (runEnds[middle]!.newAt < newAt) low = middle + 1
      else high = middle
    }
    runEnds[low] = { at, newAt, previous: runEnds[low - 1] }
  }
  return runEnds.at(-1)
}

function alignAtAnchors(before: Lines, after: Lines, range: Replacement): Replacement[] {
  const gaps: Replacement[] = []
  let { end, newEnd } = range
  for (let anchor = lastAnchor(before, after, range); anchor; anchor = anchor.previous) {
    const gap = { start: anchor.at + 1, end, newStart: anchor.newAt + 1, newEnd }
    if (gap.start < end || gap.newStart < newEnd) gaps.push(trim(before, after, gap))
    end = anchor.at
    newEnd = anchor.newAt
  }
  gaps.push(trim(before, after, { ...range, end, newEnd }))
  return gaps.reverse().flatMap((gap) => alignExactly(before, after, gap) ?? [gap])
}

/** Among repeated lines an insertion or deletion fits in several places. Always taking the last makes equal edits look equal. */
function slideDown(before: Lines, after: Lines, range: Replacement, limit: number): Replacement {
  const { start, end, newStart, newEnd } = range
  if (start < end && newStart < newEnd) return range
  const [lines, from, to] = start === end ? [after, newStart, newEnd] : [before, start, end]
  let by = 0
  while (end + by < limit && lines[from + by] === lines[to + by]) by++
  return { start: start + by, end: end + by, newStart: newStart + by, newEnd: newEnd + by }
}

/** What differs, in order. Not always the shortest diff, but close to linear in time. */
export function alignLines(before: Lines, after: Lines): Replacement[] {
  const range = trim(before, after, { start: 0, end: before.length, newStart: 0, newEnd: after.length })
  const found = alignExactly(before, after, range) ?? alignAtAnchors(before, after, range)
  return found.map((each, index) =>
    slideDown(before, after, each, (found[index + 1]?.start ?? before.length + 1) - 1),
  )
}
