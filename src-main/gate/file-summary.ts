import type { FileSummary } from '../core/change.ts'
import { isBinary } from '../core/edits/byte-lines.ts'
import { hunksOf, isBinaryEdit } from '../core/edits/line-diff.ts'
import type { FileEdit } from '../core/revision.ts'
import { isTestFile, touchedTests } from '../runners/test-files.ts'

function kindOf({ base, next, renamedFrom }: FileEdit): FileSummary['kind'] {
  if (renamedFrom !== undefined) return 'renamed'
  if (base === null) return 'added'
  return next === null ? 'deleted' : 'modified'
}

/** A rename also takes the file away from its old name, where the test runner may have read it. */
function touchesTests({ path, base, next, renamedFrom }: FileEdit): boolean {
  if (touchedTests({ path, base, next }) !== null) return true
  return renamedFrom !== undefined && touchedTests({ path: renamedFrom, base, next: null }) !== null
}

/** Takes an edit from `foldRenames`. */
export function summariseEdit(edit: FileEdit): FileSummary {
  const hunks = [edit.base, edit.next].some(isBinary) ? [] : hunksOf(edit)
  const newTest = isTestFile(edit.path) ? 'new' : null
  return {
    path: edit.path,
    kind: kindOf(edit),
    ...(edit.renamedFrom !== undefined && { renamedFrom: edit.renamedFrom }),
    added: hunks.reduce((sum, hunk) => sum + hunk.newLines, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.oldLines, 0),
    binary: isBinaryEdit(edit),
    test: touchesTests(edit) ? 'existing' : newTest,
  }
}
