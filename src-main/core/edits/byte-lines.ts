import { linesOf } from './line-diff.ts'

// Latin-1 maps each byte to one character and back, so a file in any encoding keeps its bytes.

export const BOM = '\xEF\xBB\xBF'

export const byteString = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('latin1')

export const fromByteString = (text: string): Uint8Array => new Uint8Array(Buffer.from(text, 'latin1'))

export interface ByteLines {
  bom: string
  /** With their line ends. */
  lines: string[]
}

export function splitBytes(bytes: Uint8Array): ByteLines {
  const text = byteString(bytes)
  const bom = text.startsWith(BOM) ? BOM : ''
  return { bom, lines: linesOf(text.slice(bom.length)) }
}

export const joinBytes = ({ bom, lines }: ByteLines): Uint8Array => fromByteString(bom + lines.join(''))

export const withLf = (line: string): string => (line.endsWith('\r\n') ? `${line.slice(0, -2)}\n` : line)

/** `line` with the line end of `lines[index]`, or of the line before when that is the last and has none. */
export function endedLike(line: string, lines: readonly string[], index: number): string {
  const at = Math.min(index, lines.length - 1)
  const model = lines[at]?.endsWith('\n') ? lines[at] : lines[at - 1]
  if (model === undefined || !line.endsWith('\n')) return line
  return withLf(line).slice(0, -1) + (model.endsWith('\r\n') ? '\r\n' : '\n')
}
