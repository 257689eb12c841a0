import { posix } from 'node:path'
import type { CheckResult } from '../core/check.ts'
import type { NotRun, Workspace } from '../core/ports.ts'
import { firstFew } from '../core/words.ts'
import { type ImportFollower, reportedAs, testsReaching } from './reach.ts'
import { runnerOf } from './registry.ts'
import { isNamedAsTest, isTestFile } from './test-files.ts'

/** Tests that are compiled before they run report the compiled file, which keeps the name. */
const stem = (file: string) => posix.basename(file).replace(/\.\w+$/, '')

/** The changed source files that have tests, none of which gave a result. */
export async function notRun(
  follow: ImportFollower,
  workspace: Workspace,
  result: CheckResult,
  changedFiles: string[],
): Promise<NotRun[]> {
  const ran = result.tests.filter(({ status }) => status !== 'skipped')
  // Without the files of its tests, a runner can't be held to any.
  if (result.framework === 'exit-code' || ran.some(({ file }) => file === null)) return []
  const changed = changedFiles.filter((file) => runnerOf(file) && !isTestFile(file))
  if (changed.length === 0) return []
  const files = await workspace.list()
  const present = new Set(files)
  const reported = new Set(ran.map(({ file }) => file ?? ''))
  const compiled = new Set([...reported].filter((file) => !present.has(file)).map(stem))
  const didRun = (file: string) => reported.has(reportedAs(file)) || compiled.has(stem(file))

  /** The folder of the nearest manifest of the file's language. */
  function moduleOf(file: string): string {
    const { manifests = [] } = runnerOf(file) ?? {}
    let folder = posix.dirname(file)
    while (folder !== '.' && !manifests.some((name) => present.has(`${folder}/${name}`)))
      folder = posix.dirname(folder)
    return folder
  }

  /** A test file of the path's own suite, if none of that suite ran. */
  function idleSuiteOf(path: string): string | undefined {
    const [runner, module] = [runnerOf(path), moduleOf(path)]
    const inSuite = (file: string) => runnerOf(file) === runner && moduleOf(file) === module
    if ([...reported].some((file) => present.has(file) && inSuite(file))) return undefined
    const suite = files.filter(inSuite)
    const tests = suite.some(didRun) ? [] : suite.filter(isTestFile)
    return tests.find(isNamedAsTest) ?? tests[0]
  }

  // Following imports reads every source file, which is not needed when every test file ran.
  const allRan = files.every((file) => !isNamedAsTest(file) || !runnerOf(file) || didRun(file))
  const doubtful = allRan ? changed.filter(idleSuiteOf) : changed
  if (doubtful.length === 0) return []
  const reaching = await testsReaching(follow, workspace, doubtful)
  return doubtful.flatMap((path): NotRun[] => {
    const importing = reaching.get(path) ?? []
    if (didRun(path) || importing.some(didRun)) return []
    const own = importing.filter(isNamedAsTest)
    if (own.length > 0) return [{ path, reason: `The tests that import it did not run: ${firstFew(own)}.` }]
    const idle = idleSuiteOf(path)
    return idle ? [{ path, reason: `None of its suite's tests ran, such as ${idle}.` }] : []
  })
}
