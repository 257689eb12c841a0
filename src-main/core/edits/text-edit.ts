import { bytesOf, isText } from '../bytes.ts'
import { Refusal } from '../refusal.ts'
import { alignLines } from './align-lines.ts'
import { endedLike, joinBytes, splitBytes, withLf } from './byte-lines.ts'

/** `text` as the file's whole new content, in the file's own BOM and line ends. Unchanged lines keep their bytes. */
export function matchFileStyle(original: Uint8Array | null, text: string): Uint8Array {
  if (original === null) return bytesOf(text)
  if (!isText(original)) {
    throw new Refusal(
      'invalid',
      'The file is not UTF-8 text, so editing it as text would damage it. Convert it to UTF-8, or change it with a patch.',
    )
  }
  const { bom, lines: before } = splitBytes(original)
  const after = splitBytes(bytesOf(text)).lines
  const parts: string[][] = []
  let at = 0
  for (const { start, end, newStart, newEnd } of alignLines(before.map(withLf), after.map(withLf))) {
    const written = after.slice(newStart, newEnd)
    const lastReplaced = Math.max(start, end - 1)
    parts.push(
      before.slice(at, start),
      written.map((line, index) => endedLike(line, before, Math.min(start + index, lastReplaced))),
    )
    at = end
  }
  return joinBytes({ bom, lines: [...parts, before.slice(at)].flat() })
}
