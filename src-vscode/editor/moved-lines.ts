import { createHash } from 'node:crypto'
import { diffArrays } from 'diff'

/** Beyond this many changed lines, it is another file. */
const MOST_EDITS = 500

const linesOf = (text: string) => text.replace(/^\uFEFF/, '').split(/\r\n|\n/)

/** As the contract's `textDigest`. */
export const digestOfText = (text: string) =>
  createHash('sha256').update(linesOf(text).join('\n')).digest('hex')

/** Where each line of `proved` is in `now`, both from 1. An edited line keeps its place, and a removed one has none. */
export function movedLines(proved: string, now: string): Map<number, number> {
  const places = new Map<number, number>()
  const parts = diffArrays(linesOf(proved), linesOf(now), { maxEditLength: MOST_EDITS }) ?? []
  let [from, to] = [1, 1]
  for (const [index, { added, removed, count }] of parts.entries()) {
    const next = parts[index + 1]
    const kept = added ? 0 : removed ? Math.min(count, next?.added ? next.count : 0) : count
    for (let offset = 0; offset < kept; offset++) places.set(from + offset, to + offset)
    if (!added) from += count
    if (!removed) to += count
  }
  return places
}
