import { fromByteString } from '../../core/edits/byte-lines.ts'
import { type FileEdit, REGULAR_FILE } from '../../core/revision.ts'
import { withExecutable } from '../edit-rules.ts'
import { notAFile } from '../files.ts'
import { tidyPath } from '../paths.ts'
import { sideOfHunk } from './apply-hunks.ts'
import type { FilePatch } from './parse.ts'

function shown({ hunks, binary, blobs }: FilePatch, sign: '-' | '+'): Uint8Array {
  // The NUL marks it as binary, and the rest tells one content from another.
  if (binary) return fromByteString(`\0${sign === '-' ? (blobs?.old ?? '') : binary.join('')}`)
  return fromByteString(hunks.flatMap((hunk) => sideOfHunk(hunk, sign)).join(''))
}

function editsOf(patch: FilePatch): FileEdit[] {
  const { kind, executable } = patch
  const path = tidyPath(patch.paths[0]!)
  if (path === '') throw notAFile(path)
  const mode = withExecutable(REGULAR_FILE, executable ?? false)
  const baseMode = executable === null ? mode : withExecutable(mode, !executable)
  const [base, next] = [shown(patch, '-'), shown(patch, '+')]
  if (kind === 'modify') return [{ path, base, next, baseMode, mode }]
  if (kind === 'delete') return [{ path, base, next: null, baseMode, mode }]
  const created = { path, base: null, next, baseMode: mode, mode }
  if (kind !== 'rename') return [created]
  const renamedFrom = tidyPath(patch.source!)
  return [
    { path: renamedFrom, base, next: null, baseMode, mode: baseMode },
    { ...created, renamedFrom },
  ]
}

const joined = (a: Uint8Array | null, b: Uint8Array | null) =>
  a && b ? new Uint8Array(Buffer.concat([a, b])) : (a ?? b)

/** Edits that hold only the lines that the patch shows. A file that it touches twice shows both parts. */
export function bareEdits(patches: FilePatch[]): FileEdit[] {
  const edits = new Map<string, FileEdit>()
  for (const edit of patches.flatMap(editsOf)) {
    const earlier = edits.get(edit.path)
    if (!earlier) edits.set(edit.path, edit)
    else {
      earlier.base &&= joined(earlier.base, edit.base)
      earlier.next = edit.next && joined(earlier.next, edit.next)
      if (edit.mode !== edit.baseMode) earlier.mode = edit.mode
    }
  }
  return [...edits.values()].filter(({ base, next }) => base !== null || next !== null)
}
