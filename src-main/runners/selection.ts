import type { CheckOptions, Workspace } from '../core/ports.ts'
import type { Selection } from './adapter.ts'
import { type ImportFollower, reportedAs } from './reach.ts'
import { runnerOf } from './registry.ts'
import { isRunnerConfig, isTestFile } from './test-files.ts'

/** Their names go on a command line. */
const MOST_CASES = 200

const reachesAll = (file: string) =>
  isRunnerConfig(file) || (isTestFile(file) && /(^|\/)setup[^/]*$/.test(file))

/** null when everything must run: some changed file leads to no test that we can see, or a case has no file. */
export async function selectTests(
  follow: ImportFollower,
  workspace: Workspace,
  { testFiles, changedFiles, cases = [], bail = false }: NonNullable<CheckOptions['only']>,
  showOutput = false,
): Promise<Selection | null> {
  const named = [...testFiles, ...cases.map(({ file }) => file)]
  if (!named.every((file) => file !== null)) return null
  const files = await workspace.list()
  const sources = files.filter(runnerOf)
  const tests = sources.filter(isTestFile)
  // To repeat some tests, only other tests' imports matter, which spares reading the whole project.
  const onlyTests = changedFiles.length === 0 && named.every((file) => isTestFile(file) || !runnerOf(file))
  const reach = await follow(workspace, files, onlyTests ? tests : sources)

  const related = changedFiles.map(reach)
  if (related.some((reached) => !reached.some(isTestFile) || reached.some(reachesAll))) return null
  // A test's file may be a helper that others import, or stand for a whole package.
  const places = new Set(named)
  const wanted = new Set([
    ...places,
    ...[...files.filter((file) => places.has(file)).flatMap(reach), ...related.flat()].filter(isTestFile),
    ...tests.filter((file) => places.has(reportedAs(file))),
  ])
  const skipped = tests.filter((file) => !wanted.has(file))
  const onlyCases = cases.length > 0 && testFiles.length === 0 && changedFiles.length === 0
  if (wanted.size === 0 || (skipped.length === 0 && !onlyCases && !bail && !showOutput)) return null
  return {
    wanted: [...wanted],
    skipped,
    cases: onlyCases && cases.length <= MOST_CASES ? cases : null,
    bail,
    ...(showOutput && { showOutput }),
  }
}
