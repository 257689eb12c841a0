import { textOf } from '../../core/bytes.ts'
import type { Survivor } from '../../core/evidence.ts'
import type { FileEdit } from '../../core/revision.ts'
import { editOf, type PlacedMutant } from './plan.ts'

const LONGEST_SHOWN = 200

const shown = (code: string) => code.trim().slice(0, LONGEST_SHOWN).toWellFormed()

export const survivorOf = ({ source, line, start, end, replacement, written }: PlacedMutant): Survivor => ({
  path: source.path,
  line,
  original: shown(source.text.slice(start, end)),
  replacement: shown(replacement),
  edit: { start, end, text: written ?? replacement },
})

/**
 * The step that puts a stored survivor into its file, given as the change left it. null when the file has since
 * changed in that place.
 */
export function survivorEdit(
  { path, original, edit }: Survivor,
  file: Pick<FileEdit, 'next' | 'mode'>,
): FileEdit | null {
  const text = file.next && textOf(file.next)
  if (!edit || text === null || shown(text.slice(edit.start, edit.end)) !== original) return null
  return editOf({ path, text, mode: file.mode }, text.slice(0, edit.start) + edit.text + text.slice(edit.end))
}
