import { readFile, stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { CheckOptions, Workspace } from '../core/ports.ts'
import { importsOf, moduleName, sourceFile } from '../languages/imports.ts'
import { pathInside, readText } from '../platform/files.ts'
import type { Package } from './packages.ts'
import { goModuleName } from './readers/go.ts'
import { isTestFile } from './test-files.ts'

/** Runners are told which files to leave out, so a selection never adds to what the project's command runs. */
export interface Selection {
  wanted: string[]
  skipped: string[]
}

const LARGEST_SOURCE_BYTES = 512 * 1024
const FILES_AT_ONCE = 64

/** Finds the tests that import a changed file, however indirectly. It remembers each file's imports. */
export function testSelector(root: string, packages: Package[]) {
  const known = new Map<string, { stamp: string; imports: string[] }>()
  const folders = packages
    .map(({ folder, manifest }) => ({ folder: pathInside(root, folder) ?? '', name: manifest.name }))
    .reverse()

  async function imports(workspace: Workspace, file: string): Promise<string[]> {
    const path = join(workspace.root, file)
    const stats = await stat(path).catch(() => null)
    if (!stats?.isFile() || stats.size > LARGEST_SOURCE_BYTES) return []
    const stamp = `${stats.size} ${stats.ctimeMs}`
    const entry = known.get(path)
    if (entry?.stamp === stamp) return entry.imports
    const found = [...new Set(importsOf(file, await readFile(path, 'utf8')))]
    known.set(path, { stamp, imports: found })
    return found
  }

  /** The names by which other files reach this one. */
  function namesOf(file: string, goModule: string | null): string[] {
    if (file.endsWith('.go')) return [`package:${posix.join(goModule ?? '', posix.dirname(file))}`]
    const owner = folders.find(({ folder }) => folder === '' || file.startsWith(`${folder}/`))
    const asPackage = owner && !isTestFile(file) ? [`package:${owner.name}`, owner.folder || '.'] : []
    return [moduleName(file), ...asPackage]
  }

  /** For each name, the files that import it. A Go file counts as importing its own package. */
  async function importersAmong(workspace: Workspace, files: string[], goModule: string | null) {
    const importers = new Map<string, string[]>()
    for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
      const batch = files.slice(start, start + FILES_AT_ONCE).map(async (file) => {
        const ownPackage = file.endsWith('.go') ? namesOf(file, goModule) : []
        for (const name of [...ownPackage, ...(await imports(workspace, file))]) {
          if (!importers.has(name)) importers.set(name, [])
          importers.get(name)?.push(file)
        }
      })
      await Promise.all(batch)
    }
    return importers
  }

  /** null when everything must run: some changed file leads to no test that we can see. */
  return async (workspace: Workspace, only: NonNullable<CheckOptions['only']>): Promise<Selection | null> => {
    // To repeat some tests, only other tests' imports matter, which spares reading the whole project.
    const onlyTests = only.changedFiles.length === 0 && only.testFiles.every(isTestFile)
    const listed = await workspace.list()
    const files = listed.filter((file) => sourceFile.test(file) && (!onlyTests || isTestFile(file)))
    const goModule = goModuleName(await readText(join(workspace.root, 'go.mod')))
    const importers = await importersAmong(workspace, files, goModule)

    function testsReaching(start: string): string[] {
      const reached = new Set([start])
      const names = new Set(namesOf(start, goModule))
      for (const name of names) {
        for (const file of importers.get(name) ?? []) {
          reached.add(file)
          if (!file.endsWith('_test.go')) namesOf(file, goModule).forEach((next) => names.add(next))
        }
      }
      return [...reached].filter(isTestFile)
    }

    const related = only.changedFiles.map(testsReaching)
    const reachesAll = (file: string) => /(^|\/)(conftest|setup[^/]*)\.\w+$/.test(file)
    if (related.some((tests) => tests.length === 0 || tests.some(reachesAll))) return null
    // A test's file may be a helper that others import, or for Go its package's folder.
    const asked = only.testFiles.flatMap((file) => [
      file,
      ...testsReaching(file),
      ...files.filter((other) => other.endsWith('_test.go') && posix.dirname(other) === file),
    ])
    const wanted = new Set([...asked, ...related.flat()])
    const skipped = files.filter((file) => isTestFile(file) && !wanted.has(file))
    return wanted.size > 0 && skipped.length > 0 ? { wanted: [...wanted], skipped } : null
  }
}
