import { bytesOf } from '../../src-main/core/bytes.ts'
import { type FileEdit, REGULAR_FILE } from '../../src-main/core/revision.ts'

/** `after` names only the files that differ; null deletes. */
export const editsOf = (before: Record<string, string>, after: Record<string, string | null>): FileEdit[] =>
  Object.entries(after).map(([path, text]) => ({
    path,
    base: path in before ? bytesOf(before[path]) : null,
    next: text === null ? null : bytesOf(text),
    baseMode: REGULAR_FILE,
    mode: REGULAR_FILE,
  }))
