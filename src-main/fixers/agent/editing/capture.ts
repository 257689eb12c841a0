// What a command writes passes the guards of an edit, or is undone.
import { isText, sameBytes, textOf } from '../../../core/bytes.ts'
import { stepBetween, withStep } from '../../../core/edits/edit-stack.ts'
import { withRenames } from '../../../core/edits/renames.ts'
import type { CommandResult, RefusedEdit } from '../../../core/ports.ts'
import { Refusal } from '../../../core/refusal.ts'
import type { FileEdit } from '../../../core/revision.ts'
import { guardCaptured } from '../../edit-guards.ts'
import type { ToolContext } from '../tool-context.ts'
import { shrinksTooMuch } from './elision.ts'

const markersIn = (bytes: Uint8Array | null) => (bytes ? textOf(bytes).split('__SECRET_').length - 1 : 0)

/** What only a program can get wrong, or what write_file checks for itself. */
function guardWritten({ path, base, next }: FileEdit): void {
  if (!next || sameBytes(base, next)) return
  if (!isText(next)) throw new Refusal('invalid', `${path} is not UTF-8 text.`)
  if (markersIn(next) > markersIn(base))
    throw new Refusal('invalid', `A secret's marker would be written to ${path} as it is. Use edit_file.`)
  if (base && shrinksTooMuch(textOf(base), textOf(next)))
    throw new Refusal('invalid', `Most of the code in ${path} would be lost. Use edit_file.`)
}

/** Half of a move would lose the file or double it, so where one end is refused, both are. */
function wholeMoves(found: FileEdit[], refused: RefusedEdit[]): FileEdit[] {
  const edits = withRenames(found)
  const undone = new Set(refused.map(({ path }) => path))
  for (const { path, renamedFrom } of edits)
    if (renamedFrom && (undone.has(path) || undone.has(renamedFrom))) undone.add(path).add(renamedFrom)
  return edits.filter(({ path }) => !undone.has(path))
}

interface Job {
  command: string
  seconds: number
  stdin?: string | undefined
  /** The only files that it may change. */
  within?: readonly string[]
}

export async function runAndCapture(
  { editSession, modelSession, openedTests }: ToolContext,
  { command, seconds, stdin, within }: Job,
): Promise<CommandResult & { written: FileEdit[]; refused: RefusedEdit[] }> {
  const { workspace, checks } = editSession
  const keptBytes = new Map((await editSession.openEdits()).map(({ path, base }) => [path, base]))
  const before = await workspace.edits()
  let after = before
  try {
    const limits = { signal: modelSession.signal, timeLimitMs: seconds * 1000, stdin }
    const result = await checks.command(command, workspace, limits)
    const found: FileEdit[] = []
    const refused = await workspace.capture(async (edit) => {
      found.push(edit)
      if (within?.includes(edit.path) === false) throw new Refusal('forbidden', 'It was not asked for.')
      const kept = keptBytes.get(edit.path)
      await guardCaptured({ ...edit, base: kept === undefined ? edit.base : kept }, openedTests)
      guardWritten(edit)
    })
    after = withStep(before, wholeMoves(found, refused))
    const asked = refused.filter(({ path }) => within?.includes(path) ?? true)
    return { ...result, written: stepBetween(before, after), refused: asked }
  } finally {
    // Ignored files and installed packages are in no change, so nothing that runs later may see them altered.
    await workspace.setEdits(after)
  }
}
