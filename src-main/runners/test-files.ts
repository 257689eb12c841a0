import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import picomatch from 'picomatch'
import { textOf } from '../core/bytes.ts'
import type { TestResult } from '../core/check.ts'
import type { FileEdit } from '../core/revision.ts'
import { runnerOf, runners } from './registry.ts'

const matcher = (globs: string[]) => picomatch(globs, { dot: true, nocase: true })

const namedAsTest = matcher([
  '**/*[._-]{test,spec}.*',
  '**/*.{test,spec}-d.*',
  '**/{test,tests}.{js,cjs,mjs,jsx,ts,cts,mts,tsx,py,rs,rb,sh}',
  '**/test[-_]*.{js,cjs,mjs,ts,cts,mts,py}',
  '**/*.{snap,snapshot}',
  ...runners.flatMap(({ testFiles = [] }) => testFiles),
])

const inDataFolder = matcher(['**/testdata/**'])

const inTestFolder = matcher([
  '**/{test,tests,spec,specs,e2e,testdata,fixtures}/**',
  '**/__{tests,mocks,snapshots,fixtures}__/**',
])

/** Among sources, `spec` is as likely to mean a specification. */
const specAmongSources = /^((?:.*\/)?(?:src|lib|app)\/(?:.*\/)?specs?)\//i

const knownSource = matcher(runners.flatMap(({ sourceFiles = [] }) => sourceFiles))

const configuresRunner = matcher([
  '**/run[-_]tests.*',
  ...runners.flatMap(({ configFiles = [] }) => configFiles),
])

const makeTargets = (text: string) => text.match(/^(test|check)[\w-]*\s*:.*(\r?\n\t.*)*/gm)?.join('\n') ?? ''

const partReaders = [{ '**/Makefile': makeTargets }, ...runners.map(({ testParts = {} }) => testParts)]
  .flatMap((readers) => Object.entries(readers))
  .map(([glob, read]) => ({ applies: matcher([glob]), read }))

/** A test, or a snapshot, fixture or helper of one, going by its path alone. */
export function isTestFile(path: string): boolean {
  if (namedAsTest(path)) return true
  const rest = specAmongSources.test(path) ? path.replace(/(?<=\/)specs?\//gi, '') : path
  return inTestFolder(rest) && (!knownSource(path) || inDataFolder(path))
}

const withoutEndings = (path: string) => path.replace(/([._-](test|spec))?\.\w+$/i, '')
const doubtfulName = /[_-]spec\.\w+$/i

/** The file of a test, unless that is a source file with tests inside it. */
function ownFile(test: TestResult): string | null {
  const { file } = test
  const runner = file && runnerOf(file)
  if (!runner) return null
  const amongSpecs = specAmongSources.test(file) && !knownSource(file)
  return amongSpecs || !runner.isInSource?.(test) || isTestFile(file) ? file : null
}

/** `isTestFile`, corrected by the files in which the runner found tests. Give it the results of whole runs. */
export function testFileClassifier(
  results: readonly { tests: readonly TestResult[] }[],
): (path: string) => boolean {
  const reported = new Set<string>()
  for (const test of results.flatMap(({ tests }) => tests)) {
    const file = reported.has(test.file ?? '') ? null : ownFile(test)
    if (file) reported.add(file)
  }
  const files = [...reported]
  const tested = new Set(files.map(withoutEndings))
  const namesSpecs = files.length === 0 || files.some((file) => doubtfulName.test(file))
  const keepsTests = (folder: string) =>
    files.length > 0 && files.every((file) => file.startsWith(`${folder}/`))

  return (path) => {
    if (reported.has(path)) return true
    if (!namesSpecs && doubtfulName.test(path) && /(^|\/)(src|lib|app)\//.test(path))
      return isTestFile(path.replace(doubtfulName, ''))
    const folder = specAmongSources.exec(path)?.[1]
    // Beside the tests, a file is their helper, unless one of them is named after it.
    return (
      isTestFile(path) || (folder !== undefined && keepsTests(folder) && !tested.has(withoutEndings(path)))
    )
  }
}

/** A test by its own name, wherever it is. */
export const isNamedAsTest = (path: string): boolean => namedAsTest(path)

export const isRunnerConfig = (path: string): boolean => configuresRunner(path)

/** The parts that are about tests, in a file that is also about something else. */
const testParts = (path: string, bytes: Uint8Array | null): string =>
  partReaders.map(({ applies, read }) => (bytes && applies(path) ? read(textOf(bytes)) : '')).join('')

/** Also a source file that has tests inside it. */
export async function holdsTests(root: string, path: string): Promise<boolean> {
  if (isTestFile(path)) return true
  if (!partReaders.some(({ applies }) => applies(path))) return false
  return testParts(path, await readFile(join(root, path)).catch(() => null)) !== ''
}

/**
 * What the edit changes among existing tests, snapshots, runner config and test scripts, or null if nothing.
 * A new test is not such an edit; new runner config is, since it changes how the existing tests run.
 */
export function touchedTests(
  { path, base, next }: Pick<FileEdit, 'path' | 'base' | 'next'>,
  isTest = isTestFile,
): string | null {
  if (isRunnerConfig(path)) return 'test runner configuration'
  if (base === null) return /\.snap(shot)?$|(^|\/)__mocks__\//i.test(path) ? 'a snapshot or mock' : null
  if (isTest(path)) return 'an existing test, snapshot or fixture'
  return testParts(path, base) === testParts(path, next) ? null : 'the tests or test settings in this file'
}
