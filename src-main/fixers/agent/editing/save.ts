// Every edit by a model is written here, so every guard sees it.
import { sameBytes } from '../../../core/bytes.ts'
import { matchFileStyle } from '../../../core/edits/text-edit.ts'
import { limits } from '../../../core/limits.ts'
import { Refusal } from '../../../core/refusal.ts'
import { syntaxError } from '../../../languages/syntax-error.ts'
import { touchedTests } from '../../../runners/test-files.ts'
import { refuseCredentials, withLf } from '../project-view.ts'
import type { ToolContext } from '../tool-context.ts'
import { placeholderIn } from './elision.ts'

async function guardTests(
  { editSession, openedTests }: ToolContext,
  path: string,
  current: Uint8Array | null,
  next: Uint8Array | null,
) {
  // A test that the model added in this change is still its own to correct.
  const open = (await editSession.openEdits()).find((edit) => edit.path === path)
  const touched = touchedTests({ path, base: open ? open.base : current, next })
  if (touched && !openedTests.has(path)) {
    throw new Refusal(
      'forbidden',
      `${path} is off limits: the edit changes ${touched}. Fix the code under test.`,
    )
  }
}

/** A fault in the text itself. Its message may quote code, and `detail` does not. */
export class BadText extends Refusal {
  readonly detail: string

  constructor(detail: string, message: string) {
    super('invalid', message)
    this.detail = detail
  }
}

async function guardText(path: string, before: string | null, after: string) {
  const placeholder = before !== null && placeholderIn(before, after)
  if (placeholder) {
    throw new BadText(
      'a comment stands in for code',
      `Not written: "${placeholder}" stands in for code that would be lost. Write the code out, or use edit_file for the part that changes.`,
    )
  }
  const error = await syntaxError(path, after)
  if (error && (before === null || !(await syntaxError(path, before)))) {
    throw new BadText(
      'it would not parse',
      `Not written: ${path} would not parse: ${error}. The text may have been cut off.`,
    )
  }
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
  await guardTests(context, path, current, next)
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
  await guardTests(context, path, current, null)
  await workspace.write(path, null)
  return true
}
