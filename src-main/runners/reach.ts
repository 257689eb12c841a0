// Which tests import a file, however indirectly.
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Workspace } from '../core/ports.ts'
import { importsOf, moduleName, sourceFile } from '../languages/imports.ts'
import type { Links } from './adapter.ts'
import { runnerOf, runners } from './registry.ts'
import { isTestFile } from './test-files.ts'

const LARGEST_SOURCE_BYTES = 512 * 1024
const FILES_AT_ONCE = 64

/** A file of no language, such as data, is taken for a part of the first language's packages. */
const languageOf = (file: string) => runnerOf(file) ?? runners[0]

/** The `file` of the results of the tests in this file. */
export const reportedAs = (file: string): string => runnerOf(file)?.reportedAs?.(file) ?? file

/** Gives the files that import `start`, and `start` itself. */
export type Reach = (start: string) => string[]

/** Follows the imports of some of a workspace's files. It remembers each file's imports. */
export function importFollower() {
  const known = new Map<string, { stamp: string; imports: string[] }>()

  async function imports(path: string, file: string): Promise<string[]> {
    const stats = sourceFile.test(file) ? await stat(path).catch(() => null) : null
    if (!stats?.isFile() || stats.size > LARGEST_SOURCE_BYTES) return []
    const stamp = `${stats.size} ${stats.ctimeMs}`
    const entry = known.get(path)
    if (entry?.stamp === stamp) return entry.imports
    const found = [...new Set(importsOf(file, await readFile(path, 'utf8')))]
    known.set(path, { stamp, imports: found })
    return found
  }

  return async ({ root }: Workspace, files: string[], among: string[]): Promise<Reach> => {
    const present = [...new Set(among.map(runnerOf))]
    const linkers = new Map(
      await Promise.all(
        present.map(async (runner) => [runner, await runner?.linker?.({ root, files })] as const),
      ),
    )
    const linksOf = (file: string): Links => linkers.get(languageOf(file))?.(file) ?? { names: [] }
    const namesOf = (file: string) => [moduleName(file), ...(isTestFile(file) ? [] : linksOf(file).names)]

    const importers = new Map<string, string[]>()
    for (let start = 0; start < among.length; start += FILES_AT_ONCE) {
      const batch = among.slice(start, start + FILES_AT_ONCE).map(async (file) => {
        for (const name of [...(linksOf(file).uses ?? []), ...(await imports(join(root, file), file))]) {
          if (!importers.has(name)) importers.set(name, [])
          importers.get(name)?.push(file)
        }
      })
      await Promise.all(batch)
    }

    return (start) => {
      const reached = new Set([start])
      const names = new Set(namesOf(start))
      const language = languageOf(start)
      for (const name of names) {
        for (const file of importers.get(name) ?? []) {
          if (reached.has(file) || runnerOf(file) !== language) continue
          namesOf(file).forEach((next) => names.add(next))
          reached.add(file)
        }
      }
      return [...reached]
    }
  }
}

export type ImportFollower = ReturnType<typeof importFollower>

/** For each file, the test files that import it. */
export async function testsReaching(
  follow: ImportFollower,
  workspace: Workspace,
  starts: string[],
): Promise<Map<string, string[]>> {
  const files = await workspace.list()
  const reach = await follow(workspace, files, files.filter(runnerOf))
  return new Map(starts.map((start) => [start, reach(start).filter(isTestFile)]))
}
