import type { SourceFile } from '../../../core/project.ts'
import { errorCode, Refusal } from '../../../core/refusal.ts'
import { fileBlock, numbered } from '../excerpt.ts'
import { type ProjectView, splitLines } from '../project-view.ts'
import { thoseThatFit, tokensIn } from '../tokens.ts'
import { FILES_IN_A_BATCH, type ReadingList } from './reading-list.ts'

/** A file, or a range of one, as numbered lines. */
export interface Piece {
  file: SourceFile
  lines: string[]
  linesInFile: number
}

const MINIFIED_LINE_LENGTH = 500

export const blockOf = ({ file, lines, linesInFile }: Piece): string =>
  fileBlock(file.path, lines, lines.length < linesInFile)

/** The whole file, or null after telling the list why it can't be read. */
export async function pieceOf(file: SourceFile, view: ProjectView, list: ReadingList): Promise<Piece | null> {
  try {
    const text = (await view.read(file.path))?.text
    if (text === undefined) throw new Refusal('not_found', 'It was gone by the time the model came to it.')
    const lines = splitLines(text)
    if (text.length > 5000 && text.length / lines.length > MINIFIED_LINE_LENGTH) {
      throw new Refusal('too_large', 'It looks minified, so it was not sent to the model.')
    }
    return { file, lines: numbered(lines), linesInFile: lines.length }
  } catch (error) {
    const code = errorCode(error)
    if (!code) throw error
    list.skip(file, error instanceof Refusal ? error.message : `It could not be read (${code}).`)
    return null
  }
}

/** Reads files only as their batch is asked for. `room` is asked each time, because an overflow shrinks it. */
export async function* batchesOf(
  files: SourceFile[],
  view: ProjectView,
  list: ReadingList,
  room: () => number,
) {
  let batch: Piece[] = []
  let used = 0
  for (const file of files) {
    const whole = await pieceOf(file, view, list)
    for (let rest = whole?.lines ?? []; whole && rest.length > 0;) {
      const piece = { ...whole, lines: rest.slice(0, Math.max(thoseThatFit(rest, room()).length, 1)) }
      rest = rest.slice(piece.lines.length)
      const size = tokensIn(blockOf(piece))
      if (batch.length === FILES_IN_A_BATCH || (batch.length > 0 && used + size > room())) {
        yield batch
        batch = []
        used = 0
      }
      batch.push(piece)
      used += size
    }
  }
  if (batch.length > 0) yield batch
}

/** Two smaller batches, or null for a single line. */
export function halves(batch: Piece[]): Piece[][] | null {
  const split = <T>(items: T[]) => [items.slice(0, items.length >> 1), items.slice(items.length >> 1)]
  const [only] = batch
  if (batch.length > 1 || !only) return split(batch)
  return only.lines.length > 1 ? split(only.lines).map((lines) => [{ ...only, lines }]) : null
}
