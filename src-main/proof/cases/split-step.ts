import { bytesOf, textOf } from '../../core/bytes.ts'
import { changesSomething, type FileEdit } from '../../core/revision.ts'
import { splitTests } from '../../languages/test-cases/embedded.ts'
import { languageOf } from '../../languages/tokens.ts'
import { isRunnerConfig, touchedTests } from '../../runners/test-files.ts'

/** A step taken apart, so that each corner of old and new code and tests can be built. */
export interface SplitStep {
  /** The step with every test left as it was. */
  code: FileEdit[]
  /** The step with all the code left as it was. */
  tests: FileEdit[]
  /** The edits, whole, of the files that hold tests or what tests read. */
  testFiles: FileEdit[]
  /** The paths of those that hold code too. */
  mixed: Set<string>
  /** The edits that change how tests run. */
  settings: FileEdit[]
}

export const textIn = (bytes: Uint8Array | null): string => (bytes ? textOf(bytes) : '')

/** For a file that holds both code and tests: each half's edit, or null if its tests are as they were. */
function halves(edit: FileEdit): { code: FileEdit; tests: FileEdit } | null {
  const [before, after] = [splitTests(edit.path, textIn(edit.base)), splitTests(edit.path, textIn(edit.next))]
  if (before.tests === after.tests) return null
  // A new module's tests can't be compiled without it, and a deleted one's go with it.
  if (!edit.base || !edit.next) return { code: edit, tests: { ...edit, next: edit.base } }
  if (before.code.trim() === after.code.trim()) return { code: { ...edit, next: edit.base }, tests: edit }
  return {
    code: { ...edit, next: bytesOf(`${after.code}\n${before.tests}`) },
    tests: { ...edit, next: bytesOf(`${before.code}\n${after.tests}`) },
  }
}

export function splitStep(step: readonly FileEdit[], isTestFile: (path: string) => boolean): SplitStep {
  const split: SplitStep = { code: [], tests: [], testFiles: [], mixed: new Set(), settings: [] }
  for (const edit of step) {
    const isSetting =
      isRunnerConfig(edit.path) ||
      (!languageOf(edit.path) && !isTestFile(edit.path) && touchedTests(edit) !== null)
    const mixed = isSetting || isTestFile(edit.path) ? null : halves(edit)
    if (mixed) {
      split.code.push(...[mixed.code].filter(changesSomething))
      split.tests.push(...[mixed.tests].filter(changesSomething))
      split.testFiles.push(edit)
      split.mixed.add(edit.path)
    } else if (isSetting || isTestFile(edit.path)) {
      split.tests.push(edit)
      split[isSetting ? 'settings' : 'testFiles'].push(edit)
    } else split.code.push(edit)
  }
  return split
}
