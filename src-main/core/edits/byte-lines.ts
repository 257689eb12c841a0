// Latin-1 maps each byte to one character and back, so a file in any encoding keeps its bytes.

export const BOM = '\xEF\xBB\xBF'

export const byteString = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('latin1')

export const fromByteString = (text: string): Uint8Array => new Uint8Array(Buffer.from(text, 'latin1'))

/** Lines with their endings, so that joining them gives the text back. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

/** The lines of a file as byte strings; none if it does not exist. */
export const linesIn = (bytes: Uint8Array | null): string[] => (bytes ? linesOf(byteString(bytes)) : [])

/** As git judges it. Text that is not UTF-8 still has lines. */
export const isBinary = (bytes: Uint8Array | null): boolean => bytes?.includes(0) === true

export const hasCrlf = (bytes: Uint8Array | null): boolean =>
  bytes !== null && !isBinary(bytes) && byteString(bytes).includes('\r\n')

/** Binary content stays as it is. */
export const withLineEnds = (bytes: Uint8Array | null, end: '\n' | '\r\n'): Uint8Array | null =>
  bytes && !isBinary(bytes) ? fromByteString(byteString(bytes).replace(/\r?\n/g, end)) : bytes

interface ByteLines {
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
