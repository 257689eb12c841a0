// Every edit by a model is written here, so every guard sees it.
import { sameBytes } from '../../../core/bytes.ts'
import { matchFileStyle } from '../../../core/edits/text-edit.ts'
import { limits } from '../../../core/limits.ts'
import { Refusal } from '../../../core/refusal.ts'
import { guardTests, guardText } from '../../edit-guards.ts'
import { refuseCredentials, withLf } from '../project-view.ts'
import type { ToolContext } from '../tool-context.ts'

/** The file before the open edits. */
export async function keptBytes({ editSession }: ToolContext, path: string): Promise<Uint8Array | null> {
  const open = (await editSession.openEdits()).find((edit) => edit.path === path)
  return open ? open.base : editSession.workspace.read(path)
}

/** `text` is as the model sees files: masked, with LF. Returns false if the file holds that already. */
export async function saveText(context: ToolContext, given: string, text: string): Promise<boolean> {
  const { workspace } = context.editSession
  const path = await workspace.resolve(given)
  const current = await workspace.read(path)
  const before = current && (await context.view.show(path, current)).text
  const next = matchFileStyle(current, context.masker.restore(withLf(text)))
  if (sameBytes(current, next)) return false
  if (next.length > limits.fileBytes) throw new Refusal('too_large', `${path} would be too large.`)
  guardTests({ path, base: await keptBytes(context, path), next }, context.openedTests)
  await guardText(path, before, withLf(text))
  await workspace.write(path, next)
  return true
}

/** Returns false if there is no such file. */
export async function removeFile(context: ToolContext, given: string): Promise<boolean> {
  const { workspace } = context.editSession
  const path = await workspace.resolve(given)
  const current = await workspace.read(path)
  if (!current) return false
  refuseCredentials(path)
  guardTests({ path, base: await keptBytes(context, path), next: null }, context.openedTests)
  await workspace.write(path, null)
  return true
}
