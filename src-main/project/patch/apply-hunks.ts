import { BOM, endedLike, fromByteString, linesIn, withLf } from '../../core/edits/byte-lines.ts'
import { Refusal } from '../../core/refusal.ts'
import type { PatchHunk } from './parse.ts'

/** The hunk's lines as they are before it ('-') or after it ('+'). */
export const sideOfHunk = ({ lines }: PatchHunk, sign: '-' | '+'): string[] =>
  lines.filter((line) => line[0] === ' ' || line[0] === sign).map((line) => line.slice(1))

const withoutBom = (line: string) => (line.startsWith(BOM) ? line.slice(BOM.length) : line)
const comparable = (line: string) => withLf(withoutBom(line))

const fitsAt = (file: string[], lines: string[], at: number) =>
  at <= file.length && lines.every((line, index) => file[at + index] === line)

function placesOf(file: string[], lines: string[], from: number): number[] {
  const places: number[] = []
  for (let at = from; at + lines.length <= file.length && places.length < 2; at++)
    if (fitsAt(file, lines, at)) places.push(at)
  return places
}

/** Where the patch says, or else the one other place that has these lines. */
function locate(path: string, file: string[], hunk: PatchHunk, from: number, likely: number[]): number {
  const old = sideOfHunk(hunk, '-').map(comparable)
  const stated = likely.find((at) => at >= from && fitsAt(file, old, at))
  const places = stated === undefined ? placesOf(file, old, from) : [stated]
  if (places.length === 1) return places[0]!
  const which = `The hunk for line ${hunk.oldStart} of ${path}`
  const result = sideOfHunk(hunk, '+').map(comparable)
  if (places.length === 0 && result.length > 0 && placesOf(file, result, 0).length > 0) {
    throw new Refusal(
      'conflict',
      `${which} seems to be in the file already. Check whether the patch was applied before.`,
    )
  }
  const problem =
    places.length === 0 ? 'does not match the file' : 'is not at that line and fits in several other places'
  throw new Refusal('conflict', `${which} ${problem}. Make the patch again from the files as they are now.`)
}

/** For a patch whose line ends or BOM differ from the file's: the file's win. */
function inFileStyle(hunk: PatchHunk, file: string[], start: number): string[] {
  const lines: string[] = []
  let at = start
  for (const line of hunk.lines) {
    if (line[0] === '+') lines.push(endedLike(line.slice(1), file, Math.max(start, at - 1)))
    else if (line[0] === ' ') lines.push(file[at++]!)
    else at++
  }
  if (start > 0) return lines
  return [file[0]!.startsWith(BOM) ? BOM : '', ...lines.map(withoutBom)]
}

export function applyHunks(path: string, bytes: Uint8Array, hunks: PatchHunk[]): Uint8Array {
  const file = linesIn(bytes)
  const loose = file.map(comparable)
  const parts: string[][] = []
  let [done, offset] = [0, 0]
  for (const hunk of hunks) {
    const old = sideOfHunk(hunk, '-')
    const stated = old.length === 0 ? hunk.oldStart : hunk.oldStart - 1
    const at = locate(path, loose, hunk, done, [stated + offset, stated])
    const verbatim = file.length === 0 || (old.length > 0 && fitsAt(file, old, at))
    const lines = verbatim ? sideOfHunk(hunk, '+') : inFileStyle(hunk, file, at)
    parts.push(file.slice(done, at), lines)
    done = at + old.length
    offset = at - stated
    // An insertion above the first line has taken over its BOM.
    if (done === 0 && file.length > 0) file[0] = withoutBom(file[0]!)
  }
  const lines = [...parts, file.slice(done)].flat().filter((line) => line !== '')
  if (lines.slice(0, -1).some((line) => line !== BOM && !line.endsWith('\n'))) {
    throw new Refusal(
      'conflict',
      `The patch and ${path} disagree on where the file ends. Make the patch again from the files as they are now.`,
    )
  }
  return fromByteString(lines.join(''))
}
