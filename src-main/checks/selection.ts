import { readFile, stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { CheckOptions, Workspace } from '../core/ports.ts'
import { isTestFile } from '../core/test-files.ts'
import { pathInside, readText } from './files.ts'
import type { Package } from './packages.ts'
import { goModuleName } from './readers/go.ts'

/** Runners are told which files to leave out, so a selection never adds to what the project's command runs. */
export interface Selection {
  wanted: string[]
  skipped: string[]
}

const sourceFile = /\.([cm]?[jt]sx?|vue|svelte|py|go)$/
const largestSource = 512 * 1024

/** A module is known by its path without the extension, and an index file by its folder too. */
const moduleName = (file: string) =>
  posix.join(file.replace(sourceFile, '').replace(/(^|\/)(index|__init__)$/, '') || '.').replace(/\/$/, '')

function pythonImports(file: string, text: string): string[] {
  const statements = text.matchAll(/^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*\)|.*)/gm)
  return [...statements].flatMap(([, dots = '', from = '', names = '']) => {
    const bases = dots ? [posix.join(file, '../'.repeat(dots.length))] : ['.', 'src', posix.dirname(file)]
    const dotted = [from, ...(names.match(/[\w.]+/g) ?? []).map((name) => `${from}.${name}`)]
    // Importing a.b runs a's __init__ too.
    const paths = dotted.flatMap((name) =>
      name.split('.').map((_, index, parts) => parts.slice(0, index + 1)),
    )
    return bases.flatMap((base) => paths.map((parts) => moduleName(posix.join(base, ...parts))))
  })
}

/** What a file may import: module names, and `package:NAME` for a whole package. Read loosely, to err on more. */
function importsOf(file: string, text: string): string[] {
  if (file.endsWith('.py')) return pythonImports(file, text)
  if (file.endsWith('.go')) return [...text.matchAll(/"([\w./~-]+)"/g)].map(([, name]) => `package:${name}`)
  const specifiers = text.matchAll(
    /\b(?:from|import|require|[mM]ock|requireActual)\s*\(?\s*['"`]([^'"`\n]+)/g,
  )
  return [...specifiers].flatMap(([, name = '']) => {
    if (!name.startsWith('.')) return `package:${/^(@[^/]+\/)?[^/]*/.exec(name)?.[0]}`
    const path = posix.join(posix.dirname(file), name)
    return [moduleName(path), path]
  })
}

/** Finds the tests that import a changed file, however indirectly. It remembers each file's imports. */
export function testSelector(root: string, packages: Package[]) {
  const known = new Map<string, { stamp: string; imports: string[] }>()
  const folders = packages
    .map(({ folder, manifest }) => ({ folder: pathInside(root, folder) ?? '', ...manifest }))
    .reverse()

  async function imports(workspace: Workspace, file: string): Promise<string[]> {
    const path = join(workspace.root, file)
    const stats = await stat(path).catch(() => null)
    if (!stats?.isFile() || stats.size > largestSource) return []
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

  /** null when everything must run: some changed file leads to no test that we can see. */
  return async (workspace: Workspace, only: NonNullable<CheckOptions['only']>): Promise<Selection | null> => {
    // To repeat some tests, only other tests' imports matter, which spares reading the whole project.
    const onlyTests = only.changedFiles.length === 0 && only.testFiles.every(isTestFile)
    const listed = await workspace.list()
    const files = listed.filter((file) => sourceFile.test(file) && (!onlyTests || isTestFile(file)))
    const goModule = goModuleName(await readText(join(workspace.root, 'go.mod')))
    const importers = new Map<string, string[]>()
    for (let start = 0; start < files.length; start += 64) {
      const batch = files.slice(start, start + 64).map(async (file) => {
        const ownPackage = file.endsWith('.go') ? namesOf(file, goModule) : []
        for (const name of [...ownPackage, ...(await imports(workspace, file))]) {
          if (!importers.get(name)?.push(file)) importers.set(name, [file])
        }
      })
      await Promise.all(batch)
    }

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
