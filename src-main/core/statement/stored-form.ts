import { sameBytes } from '../bytes.ts'
import { withLineEnds } from '../edits/byte-lines.ts'
import { mergeBytes } from '../edits/merge.ts'
import { type FileEdit, isExecutable } from '../revision.ts'
import type { StoredEdit } from './edit-digest.ts'

type Bytes = Uint8Array | null

export interface StoredFile {
  path: string
  before: Bytes
  after: Bytes
}

/** `current` with the edit from `base` to `next` merged in. undefined when they conflict. */
export function withEdit(base: Bytes, current: Bytes, next: Bytes): Bytes | undefined {
  if (sameBytes(current, base) || sameBytes(current, next)) return next
  return (base && current && next && mergeBytes(base, current, next)) ?? undefined
}

/** Whether the file's edit is the approved one and no more, with its line ends as they are or as git turns them. */
export function isApprovedEdit(
  edit: Pick<FileEdit, 'base' | 'next'>,
  { before, after }: StoredFile,
): boolean {
  return [(bytes: Bytes) => bytes, (bytes: Bytes) => withLineEnds(bytes, '\n')].some((stored) => {
    const merged = withEdit(stored(edit.base), before, stored(edit.next))
    return merged !== undefined && sameBytes(merged, after)
  })
}

/** A revision's edits as they lie in a repository, in which the project is the folder `prefix`. */
export function storedEdits(edits: FileEdit[], files: StoredFile[], prefix: string): StoredEdit[] {
  const stored = new Map(files.map((file) => [file.path, file]))
  const deleted = new Map(edits.filter(({ next }) => !next).map((edit) => [edit.path, edit]))
  const written = edits
    .filter(({ next }) => next)
    .map((edit): StoredEdit => {
      const source = (!edit.base && deleted.get(edit.renamedFrom ?? '')) || edit
      deleted.delete(source.path)
      const sets = !source.base || isExecutable(source.baseMode) !== isExecutable(edit.mode)
      return {
        path: prefix + edit.path,
        from: source === edit ? null : prefix + source.path,
        before: stored.get(source.path)!.before,
        after: stored.get(edit.path)!.after,
        executable: sets ? isExecutable(edit.mode) : null,
      }
    })
  const gone = [...deleted.keys()].map((path) => ({
    ...stored.get(path)!,
    path: prefix + path,
    from: null,
    executable: null,
  }))
  return [...written, ...gone]
}
