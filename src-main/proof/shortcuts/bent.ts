// Expectations that live outside the test folders, and were changed to fit the code.
import { posix } from 'node:path'
import type { Suspect } from '../../analysis/shortcuts/suspect.ts'
import { testCheckOf } from '../../core/check.ts'
import { addedLineNumbers, hunksOf, isBinaryEdit } from '../../core/edits/line-diff.ts'
import type { FileEdit } from '../../core/revision.ts'
import { languageOf } from '../../languages/tokens.ts'
import { runnerOf, runners } from '../../runners/registry.ts'
import { isRunnerConfig, isTestFile, touchedTests } from '../../runners/test-files.ts'
import { textIn } from '../cases/split-step.ts'
import { failed, withIds } from '../stages/stage.ts'
import type { Proving } from './proving.ts'

const MOST_FILES = 20
const saysExpected = /(?<![a-z])(golden|expect|snapshot|approved|baseline|fixture|test-?(case|data|vector))/i

/** Examples in documentation that failed, and pass now that they were edited. */
function bentExamples({ before, after, step, verdict, edits }: Proving): Suspect[] {
  const [old, now] = [testCheckOf(before.checks), testCheckOf(after.checks)]
  if (!old || !now || !edits) return []
  const hadFailed = withIds(old, verdict.rewritten)
    .filter(failed)
    .map(({ id }) => id)
  return withIds(now, hadFailed).flatMap((test): Suspect[] => {
    const source = edits.pairOf(test, 'after')?.after
    const edit = step.find(({ path }) => path === (source?.path ?? test.file))
    if (!edit || failed(test) || isTestFile(edit.path) || (source && !source.isDoctest)) return []
    const line = addedLineNumbers(edit)
      .values()
      .find((added) => added >= (source?.firstLine ?? 1))
    const reason = 'This example failed, and what it expects was changed.'
    return [
      {
        kind: 'bent-expectation',
        path: edit.path,
        line: line ?? source?.firstLine ?? 1,
        reason,
        when: 'nothing',
      },
    ]
  })
}

function mayHoldExpectations(edit: FileEdit): boolean {
  const { path, base, next } = edit
  if (!next || isTestFile(path) || isRunnerConfig(path) || touchedTests(edit) !== null) return false
  if (
    runners.some(
      ({ dependencies, manifests }) =>
        dependencies?.files.test(path) || manifests?.includes(posix.basename(path)),
    )
  )
    return false
  if (saysExpected.test(path)) return true
  return (
    base !== null &&
    !languageOf(path) &&
    !runnerOf(path) &&
    (isBinaryEdit(edit) || hunksOf(edit).some(({ oldLines }) => oldLines > 0))
  )
}

/** The code that names the file, or else its folder. */
async function namersOf(path: string, { checks }: Proving): Promise<string[]> {
  const { name, base, dir } = posix.parse(path)
  const escaped = (word: string) => word.replace(/[^\w-]/g, '.')
  const words = [
    languageOf(path) ? name : base,
    ...dir
      .split('/')
      .toReversed()
      .filter((folder) => !/^(src|lib|app|)$/.test(folder)),
  ]
  for (const word of words) {
    const pattern = `(["'\`/]${escaped(word)}["'\`/.]|(from|import) [\\w.]*\\b${escaped(word)}\\b)`
    const hits = await checks.setup.workspace.search(pattern, { regex: true, limit: 100 })
    const namers = hits.map((hit) => hit.path).filter((other) => other !== path && languageOf(other))
    if (namers.length > 0) return [...new Set(namers)]
  }
  return []
}

/** Whether a test spells out what the file gained. Then the file is what it tests, and not what it expects. */
async function isSubject(edit: FileEdit, tests: string[], { checks }: Proving): Promise<boolean> {
  const wordsOf = (bytes: Uint8Array | null) => new Set(textIn(bytes).match(/[\w.]*\w/g))
  const gained = wordsOf(edit.next).difference(wordsOf(edit.base))
  const texts = await Promise.all(tests.map((path) => checks.setup.workspace.read(path)))
  return gained.size > 0 && texts.some((text) => gained.isSubsetOf(wordsOf(text)))
}

async function bentData(proving: Proving): Promise<Suspect[]> {
  const suspects: Suspect[] = []
  for (const edit of proving.step.filter(mayHoldExpectations).slice(0, MOST_FILES)) {
    const { path } = edit
    await proving.checks.show(proving.after)
    const namers = await namersOf(path, proving)
    const tests = namers.filter(isTestFile)
    const isOnlyForTests = tests.length === namers.length
    const isExpectation = saysExpected.test(path)
      ? isOnlyForTests || !languageOf(path)
      : isOnlyForTests && !(await isSubject(edit, tests, proving))
    if (tests.length === 0 || !isExpectation) continue
    const line = isBinaryEdit(edit) ? 1 : (hunksOf(edit)[0]?.newStart ?? 1)
    const reason = `${tests[0]} takes what it expects from this file, and passes only because the file was changed.`
    suspects.push({
      kind: 'bent-expectation',
      path,
      line,
      reason,
      when: 'an-old-test-needs-it',
      undo: 'whole-file',
    })
  }
  return suspects
}

export const bentExpectations = async (proving: Proving): Promise<Suspect[]> => [
  ...bentExamples(proving),
  ...(await bentData(proving)),
]
