import { normalPath } from './decisions/path-rules.ts'
import { inMegabytes, limits } from './limits.ts'
import { Refusal } from './refusal.ts'
import { changesSomething, type FileEdit, type Revision } from './revision.ts'
import { count } from './words.ts'

// macOS ignores these invisible characters in a name, and Windows knows .git as git~1 and by its streams.
const isGitFolder = (name: string) => /^(\.git|git~1)(:|$)/i.test(name.replace(/\p{Cf}/gu, ''))

function pathProblem(path: string): string | null {
  if (/\p{Cc}/u.test(path)) return 'holds a control character'
  if (path.includes('\\')) return 'holds a backslash'
  if (/^(\/|[a-z]:)/i.test(path)) return 'is absolute'
  if (path.split('/').some((name) => /^[. ]*$/.test(name))) return 'has an empty, "." or ".." part'
  return normalPath(path).split('/').some(isGitFolder) ? 'is inside .git' : null
}

function checkEdit({ path, base, next, renamedFrom }: FileEdit, edits: Map<string, FileEdit>): void {
  const problem = pathProblem(path)
  if (problem) {
    const rule = 'Name files relative to the project, with forward slashes, outside .git.'
    throw new Refusal('invalid', `The path ${JSON.stringify(path)} ${problem}. ${rule}`)
  }
  if (base === null && next === null) {
    throw new Refusal('invalid', `${path} exists neither before nor after the edit. Leave it out.`)
  }
  if (renamedFrom !== undefined && (edits.get(renamedFrom)?.next !== null || next === null)) {
    throw new Refusal(
      'invalid',
      `${path} is renamed from a file that the revision does not delete. Send both ends.`,
    )
  }
  if (Math.max(base?.length ?? 0, next?.length ?? 0) > limits.fileBytes) {
    throw new Refusal(
      'too_large',
      `${path} is over the limit of ${inMegabytes(limits.fileBytes)}. Change it by hand.`,
    )
  }
}

function checkSize({ edits, commands, barePatch }: Revision): void {
  const over = (what: string, limit: number | string) =>
    new Refusal(
      'too_large',
      `The change has ${what}, over the limit of ${limit}. Split it into smaller ones.`,
    )
  if (edits.length > limits.filesInChange) throw over(count(edits.length, 'file'), limits.filesInChange)
  if (commands.length > limits.commandsInChange)
    throw over(count(commands.length, 'command'), limits.commandsInChange)
  if (Buffer.byteLength(barePatch ?? '') > limits.patchBytes)
    throw over('a patch', inMegabytes(limits.patchBytes))
}

/** Refuses a revision that is too large, changes nothing, or names a file that no project may have changed. */
export function checkRevision(revision: Revision): void {
  const { edits, commands } = revision
  checkSize(revision)
  const byPath = new Map(edits.map((edit) => [edit.path, edit]))
  for (const edit of edits) checkEdit(edit, byPath)

  // Two spellings are one file on macOS and Windows, which is only sound when one is renamed to the other.
  for (const same of Map.groupBy(edits, ({ path }) => normalPath(path).toLowerCase()).values()) {
    const many = (side: 'base' | 'next') => same.filter((edit) => edit[side] !== null).length > 1
    if (many('base') || many('next') || same.some((edit) => byPath.get(edit.path) !== edit)) {
      throw new Refusal(
        'invalid',
        `The revision names ${same[0]?.path} more than once. Send one edit for each file.`,
      )
    }
  }
  if (commands.length === 0 && !edits.some(changesSomething)) {
    throw new Refusal('invalid', 'The revision changes nothing. To drop a change, skip it.')
  }
}
