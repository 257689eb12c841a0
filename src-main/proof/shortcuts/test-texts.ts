import type { Candidate, TestText } from '../../analysis/shortcuts/fitted.ts'
import { testCheckOf } from '../../core/check.ts'
import { isTestFile } from '../../runners/test-files.ts'
import { comesFrom } from '../cases/ownership.ts'
import { textIn } from '../cases/split-step.ts'
import type { Proving } from './proving.ts'

const MOST_FILES = 200
const MOST_SEARCHES = 10
const LARGEST_BYTES = 1024 * 1024

/** The tests that the candidates could be fitted to, the data that those read, and how they failed. */
export async function testTextsFor(
  candidates: Candidate[],
  { checks, before, after, step, fixed }: Proving,
): Promise<TestText[]> {
  const { workspace, runner } = checks.setup
  await checks.show(after)
  const oneOfEachFile = [...new Map(fixed.map((test) => [test.file ?? test.id, test])).values()]
  const deciding = new Set([
    ...(await workspace.list()).filter(
      (path) => isTestFile(path) && oneOfEachFile.some((test) => comesFrom(test, path)),
    ),
    ...step.map(({ path }) => path).filter(isTestFile),
  ])
  const reaching = await runner.testsReaching(workspace, [...new Set(candidates.map(({ path }) => path))])
  const phrases = new Set(
    candidates.flatMap(({ keys }) => keys).flatMap((key) => /^"([ -~]{12,})/.exec(key)?.[1] ?? []),
  )
  const holding: string[] = []
  for (const phrase of [...phrases].slice(0, MOST_SEARCHES))
    holding.push(
      ...(await workspace.search(phrase, { limit: 20 })).map(({ path }) => path).filter(isTestFile),
    )

  const texts: TestText[] = []
  for (const path of [...new Set([...deciding, ...holding, ...[...reaching.values()].flat()])].slice(
    0,
    MOST_FILES,
  )) {
    const bytes = await workspace.read(path)
    if (bytes && bytes.length <= LARGEST_BYTES)
      texts.push({ path, text: textIn(bytes), decides: deciding.has(path) })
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
