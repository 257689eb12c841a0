import { posix } from 'node:path'
import { foldRenames } from '../../core/edits/line-diff.ts'
import type { Fault } from '../../core/evidence.ts'
import type { Masker } from '../../core/ports.ts'
import type { FileEdit } from '../../core/revision.ts'
import { syntaxError } from '../../languages/syntax-error.ts'
import { languageOf } from '../../languages/tokens.ts'
import { isNamedAsTest, isTestFile } from '../../runners/test-files.ts'
import { textIn } from '../cases/split-step.ts'

const MOST_FILES = 50

const fixtureFolder = /(^|\/)_*(fixtures?|test[-_]?(data|cases|files)|corpus|snapshots)_*\//i
const dataFolder = /(^|\/)(data|cases|inputs?|samples?|resources|ui)\//i
const saysBroken =
  /(?<![a-z])(invalid|broken|bad|malformed|corrupt|unparse?able|truncated|syntax|fail|err(or)?s?(?![a-z]))/i

/** Tests of error handling need files that do not parse. */
function isBrokenOnPurpose({ path, base }: FileEdit, step: readonly FileEdit[]): boolean {
  const isFixture = fixtureFolder.test(path)
  if (!isFixture && isNamedAsTest(path) && languageOf(path)) return false
  if (isFixture || isTestFile(path))
    return (
      saysBroken.test(path) || (base === null && (isFixture || dataFolder.test(path) || !languageOf(path)))
    )
  const namesIt = (other: FileEdit) =>
    isTestFile(other.path) && textIn(other.next).includes(posix.basename(path))
  return base === null && saysBroken.test(path) && step.some(namesIt)
}

/** The files that the step leaves unparseable. It runs none of the project's code. */
export async function syntaxStage(step: readonly FileEdit[], masker: Pick<Masker, 'mask'>): Promise<Fault[]> {
  const faults: Fault[] = []
  for (const edit of foldRenames(step)) {
    const { path, base, next, renamedFrom = path } = edit
    if (!next || isBrokenOnPurpose(edit, step) || (next.includes(0) && (base?.includes(0) ?? true))) continue
    // Under another extension, the old text was in another language.
    const before = base && posix.extname(renamedFrom) === posix.extname(path) ? textIn(base) : null
    const error = await syntaxError(path, before, textIn(next))
    if (!error) continue
    faults.push({
      kind: 'file-unparseable',
      file: path,
      line: error.line,
      message: await masker.mask(error.message),
    })
    if (faults.length === MOST_FILES) break
  }
  return faults
}
