// What an edit must pass, whether a model made it through a tool or another program wrote it to disk.
import { bytesOf, isText, textOf } from '../core/bytes.ts'
import { keepHunks } from '../core/edits/hunks.ts'
import { hunksOf } from '../core/edits/line-diff.ts'
import { Refusal } from '../core/refusal.ts'
import { type FileEdit, REGULAR_FILE } from '../core/revision.ts'
import { syntaxError } from '../languages/syntax-error.ts'
import { splitTests } from '../languages/test-cases/embedded.ts'
import { isTestFile, touchedTests } from '../runners/test-files.ts'
import { placeholderIn } from './agent/editing/elision.ts'
import { refuseCredentials, withLf } from './agent/project-view.ts'

type Edit = Pick<FileEdit, 'path' | 'base' | 'next'>

/** A line added to anything else, such as a fixture, changes what the existing tests expect. */
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|groovy|scala|rb)$/i

const leavesPageOpen = (path: string, text: string) =>
  /\.html?$/i.test(path) && /<html[\s>]/i.test(text) && !/<\/html>/i.test(text)

const withLastLineEnded = (bytes: Uint8Array) => bytesOf(withLf(textOf(bytes)).replace(/\n?$/, '\n'))

/** Added lines can still weaken the cases that are there. The proof's runs show that. */
function onlyAddsToTests({ path, base, next }: Edit): boolean {
  if (!base || !next || !CODE.test(path) || touchedTests({ path, base: null, next })) return false
  const modes = { baseMode: REGULAR_FILE, mode: REGULAR_FILE }
  const edit = { path, base: withLastLineEnded(base), next: withLastLineEnded(next), ...modes }
  const removing = hunksOf(edit).flatMap(({ oldLines }, index) => (oldLines > 0 ? [index] : []))
  // A source file that holds its own tests may change anywhere else.
  return isTestFile(path) ? removing.length === 0 : !touchedTests(keepHunks(edit, removing))
}

const codeIn = (path: string, bytes: Uint8Array | null) =>
  splitTests(path, bytes ? textOf(bytes) : '').code.trim()

/** Some languages keep tests in the file that they test. */
export const isOnlyTests = ({ path, base, next }: Edit): boolean =>
  isTestFile(path) || codeIn(path, base) === codeIn(path, next)

/** What the edit changes that only a task which opened the file may change, or null. */
export const protectedTests = (edit: Edit): string | null =>
  onlyAddsToTests(edit) ? null : touchedTests(edit)

/** `base` is the file before the open edits, since a test that the author has just added is its own to correct. */
export function guardTests(edit: Edit, openedTests: ReadonlySet<string>): void {
  const touched = !openedTests.has(edit.path) && protectedTests(edit)
  if (!touched) return
  throw new Refusal(
    'forbidden',
    `${edit.path} is off limits: the edit changes ${touched}. Fix the code under test. New cases and imports may go into a test file as new lines, with every existing line left as it is.`,
  )
}

/** A fault in the text itself. Its message may quote code, and `detail` does not. */
export class BadText extends Refusal {
  readonly detail: string

  constructor(detail: string, message: string) {
    super('invalid', message)
    this.detail = detail
  }
}

export async function guardText(path: string, before: string | null, after: string): Promise<void> {
  const placeholder = before !== null && placeholderIn(before, after)
  if (placeholder) {
    throw new BadText(
      'a comment stands in for code',
      `Not written: "${placeholder}" stands in for code that would be lost. Write the code out, or use edit_file for the part that changes.`,
    )
  }
  const parseError = await syntaxError(path, before, after)
  const error = parseError
    ? `${parseError.message} (line ${parseError.line})`
    : leavesPageOpen(path, after) && !leavesPageOpen(path, before ?? '') && '<html> is never closed'
  if (error) {
    throw new BadText(
      'it would not parse',
      `Not written: ${path} would not parse: ${error}. The text may have been cut off.`,
    )
  }
}

/** Every guard, for an edit that was found on disk. Its Refusal quotes no code, which might hold a secret. */
export async function guardCaptured(edit: Edit, openedTests: ReadonlySet<string>): Promise<void> {
  const { path, base, next } = edit
  refuseCredentials(path)
  guardTests(edit, openedTests)
  if (!next || !isText(next)) return
  await guardText(path, base && withLf(textOf(base)), withLf(textOf(next))).catch((error: unknown) => {
    throw error instanceof BadText ? new Refusal('invalid', `In ${path}, ${error.detail}.`) : error
  })
}
