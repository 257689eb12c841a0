import { sameBytes } from '../bytes.ts'
import { alignLines } from './align-lines.ts'
import { isBinary, joinBytes, splitBytes } from './byte-lines.ts'

type Side = 'ours' | 'theirs'

interface Splice {
  side: Side
  start: number
  end: number
  lines: string[]
}

/** Base lines that one splice touches, or several that overlap. */
interface Region {
  start: number
  end: number
  splices: Splice[]
}

function splicesOf(side: Side, base: string[], lines: string[]): Splice[] {
  return alignLines(base, lines).map(({ start, end, newStart, newEnd }) => {
    return { side, start, end, lines: lines.slice(newStart, newEnd) }
  })
}

const sameLines = (a: string[], b: string[]) => a.length === b.length && a.every((line, i) => line === b[i])

/** Whether `other` makes this insertion too, along with a change to the line beside it. */
function includesInsertion(other: Splice | undefined, { side, start, end, lines }: Splice): boolean {
  if (!other || other.side === side || start !== end || other.start === other.end) return false
  if (other.lines.length - lines.length < other.end - other.start) return false
  if (other.start === start) return sameLines(other.lines.slice(0, lines.length), lines)
  return other.end === start && sameLines(other.lines.slice(-lines.length), lines)
}

function regionsOf(splices: Splice[]): Region[] {
  const sorted = splices.toSorted((a, b) => a.start - b.start || a.end - b.end)
  const regions: Region[] = []
  for (const [index, splice] of sorted.entries()) {
    if ([sorted[index - 1], sorted[index + 1]].some((other) => includesInsertion(other, splice))) continue
    const open = regions.at(-1)
    // Two insertions at one place overlap too, since nothing says which comes first.
    if (open && (splice.start < open.end || open.start === splice.end)) {
      open.end = Math.max(open.end, splice.end)
      open.splices.push(splice)
    } else regions.push({ start: splice.start, end: splice.end, splices: [splice] })
  }
  return regions
}

function versionOf(side: Side, base: string[], region: Region): string[] {
  const parts: string[][] = []
  let at = region.start
  for (const splice of region.splices.filter((each) => each.side === side)) {
    parts.push(base.slice(at, splice.start), splice.lines)
    at = splice.end
  }
  return [...parts, base.slice(at, region.end)].flat()
}

/** The side that changed, or null when both did and differ. */
function mergeValues<T>(base: T, ours: T, theirs: T): T | null {
  if (ours === base) return theirs
  return theirs === base || theirs === ours ? ours : null
}

function mergeRegion(base: string[], region: Region): string[] | null {
  if (region.splices.length === 1) return region.splices[0]!.lines
  const ours = versionOf('ours', base, region)
  const theirs = versionOf('theirs', base, region)
  if (sameLines(ours, theirs)) return ours
  if (region.splices.some(({ start, end, lines }) => lines.length !== end - start)) return null
  const merged = ours.map((line, index) => mergeValues(base[region.start + index], line, theirs[index]))
  return merged.every((line) => typeof line === 'string') ? merged : null
}

/** Merges by lines and keeps every byte. null means that the two sides conflict. */
export function mergeBytes(base: Uint8Array, ours: Uint8Array, theirs: Uint8Array): Uint8Array | null {
  if (sameBytes(base, ours)) return theirs
  if (sameBytes(base, theirs) || sameBytes(ours, theirs)) return ours
  if ([base, ours, theirs].some(isBinary)) return null
  const [old, our, their] = [splitBytes(base), splitBytes(ours), splitBytes(theirs)]
  const splices = [...splicesOf('ours', old.lines, our.lines), ...splicesOf('theirs', old.lines, their.lines)]
  const parts: string[][] = []
  let at = 0
  for (const region of regionsOf(splices)) {
    const merged = mergeRegion(old.lines, region)
    if (!merged) return null
    parts.push(old.lines.slice(at, region.start), merged)
    at = region.end
  }
  const lines = [...parts, old.lines.slice(at)].flat()
  // One side dropped the last line end and the other added lines after it.
  if (lines.some((line, index) => index < lines.length - 1 && !line.endsWith('\n'))) return null
  return joinBytes({ bom: our.bom === old.bom ? their.bom : our.bom, lines })
}
