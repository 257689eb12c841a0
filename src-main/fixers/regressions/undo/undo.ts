import { fromByteString, linesIn } from '../../../core/edits/byte-lines.ts'
import type { LineRange } from '../../../core/evidence.ts'
import type { StoredFile } from '../../../core/history.ts'
import type { Splice } from './relocate.ts'

/** What takes one hunk back: other lines, another file or none, another mode, or its earlier name. */
export type Undo = { path: string } & (
  | { splice: Splice }
  | { file: StoredFile | null }
  | { mode: number }
  | { moveTo: string }
)

export function rangeOf(undo: Undo): LineRange {
  const { start, end } = 'splice' in undo ? undo.splice : { start: 0, end: 1 }
  return { path: undo.path, from: start + 1, to: Math.max(start + 1, end) }
}

function spliced(bytes: Uint8Array, splices: readonly Splice[]): Uint8Array {
  const lines = linesIn(bytes)
  const parts: string[][] = []
  let at = 0
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    // Two hunks may have come to share a line. The first has it.
    if (splice.start < at) continue
    parts.push(lines.slice(at, splice.start), splice.lines)
    at = splice.end
  }
  return fromByteString([...parts, lines.slice(at)].flat().join(''))
}

/** The files that the undos change. */
export function undone(undos: readonly Undo[], read: (path: string) => StoredFile | null) {
  const files = new Map<string, StoredFile | null>()
  for (const [path, own] of Map.groupBy(undos, (undo) => undo.path)) {
    let [file, place] = [read(path), path]
    const splices = own.flatMap((undo) => ('splice' in undo ? undo.splice : []))
    if (file) file = { ...file, bytes: spliced(file.bytes, splices) }
    for (const undo of own) {
      if ('file' in undo) file = undo.file
      if ('mode' in undo) file &&= { ...file, mode: undo.mode }
      if ('moveTo' in undo) place = undo.moveTo
    }
    files.set(path, null).set(place, file)
  }
  return files
}
