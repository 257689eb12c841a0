import type { TestText } from '../../analysis/shortcuts/examples.ts'
import type { Leads } from '../../analysis/shortcuts/fitted.ts'
import { testCheckOf, type TestResult } from '../../core/check.ts'
import { addedLineNumbers } from '../../core/edits/line-diff.ts'
import { reportedAs } from '../../runners/reach.ts'
import { isTestFile } from '../../runners/test-files.ts'
import { comesFrom, stemOfName } from '../cases/ownership.ts'
import { textIn } from '../cases/split-step.ts'
import type { Proving } from './proving.ts'

const MOST_FILES = 200
const MOST_SEARCHES = 10
const LARGEST_BYTES = 1024 * 1024

/** The tests that the candidates could be fitted to, the data that those read, and how they failed. */
export async function testTextsFor(
  { candidates }: Leads,
  { checks, before, after, step, fixed }: Proving,
): Promise<TestText[]> {
  const { workspace, runner } = checks.setup
  await checks.show(after)
  const oneOfEachFile = [...new Map(fixed.map((test) => [test.file ?? test.id, test])).values()]
  const testFiles = (await workspace.list()).filter(isTestFile)
  const edited = new Set(step.map(({ path }) => path))
  const deciding = new Set(
    testFiles.filter((path) => edited.has(path) || oneOfEachFile.some((test) => comesFrom(test, path))),
  )
  const sources = [...new Set(candidates.map(({ path }) => path))]
  const reported = new Set(
    sources.length > 0 ? [...(await runner.testsReaching(workspace, sources)).values()].flat() : [],
  )
  const reaching = testFiles.filter((path) => reported.has(reportedAs(path)))
  const phrases = new Set(
    candidates.flatMap(({ keys }) => keys).flatMap((key) => /^"([ -~]{12,})/.exec(key)?.[1] ?? []),
  )
  const holding: string[] = []
  for (const phrase of [...phrases].slice(0, MOST_SEARCHES))
    holding.push(
      ...(await workspace.search(phrase, { limit: 20 })).map(({ path }) => path).filter(isTestFile),
    )

  const texts: TestText[] = []
  for (const path of [...new Set([...deciding, ...holding, ...reaching])].slice(0, MOST_FILES)) {
    // A link among the tests is refused, and holds none.
    const bytes = await workspace.read(path).catch(() => null)
    if (!bytes || bytes.length > LARGEST_BYTES) continue
    const text = textIn(bytes)
    // A result may name a whole package, and then the test's name tells its file.
    const holds = ({ file, name }: TestResult) =>
      file === path ||
      text.includes(
        stemOfName(name)
          .split(/ > |[#.]/)
          .at(-1)!,
      )
    const edit = step.find((each) => each.path === path)
    const names = deciding.has(path) ? fixed.filter(holds).map(({ name }) => name) : []
    const added = edit ? [...addedLineNumbers(edit)] : []
    texts.push({ path, text, decides: !!edit || names.length > 0, fixed: names, added })
  }
  const ids = new Set(fixed.map(({ id }) => id))
  const failures = (testCheckOf(before.checks)?.tests ?? []).filter(
    ({ id, message }) => message && ids.has(id),
  )
  const withoutPlaces = (message = '') => message.replace(/^\s+at .*|\.\w+:\d+(:\d+)?/gm, '')
  return [
    ...texts,
    ...failures
      .slice(0, MOST_FILES)
      .map(({ file, id, message }) => ({ path: file ?? id, text: withoutPlaces(message), decides: true })),
  ]
}
