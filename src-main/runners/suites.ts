// A project may hold several suites: in several languages, and in folders such as `backend` and `web`.
import { glob, readdir } from 'node:fs/promises'
import { basename, join, posix, sep } from 'node:path'
import type { Commands, RunnerAdapter } from './adapter.ts'
import { runners } from './registry.ts'
import { isUnder } from './shell.ts'
import { describeTestCommand } from './test-command.ts'
import { holdsTests } from './test-files.ts'

export interface Suite {
  runner: RunnerAdapter
  /** Relative to the project, whose top is ".". */
  folder: string
  commands: Commands
}

const DEEPEST_SUITE = 2
const MOST_FILES_SEARCHED = 5000

const notSource = /^([._].*|node_modules|vendor|third[-_]?party|external|dist|build|out|target|v?env)$/i
/** What looks like a project in these is material for the real one. */
const notOwn =
  /^(examples?|samples?|demos?|templates?|playgrounds?|docs?|website|bench(es|marks?)?|fuzz|tests?|testdata|fixtures?|e2e)$/i

/** The folders that may be the top of a suite, outermost first, with the names in each. */
async function candidates(root: string): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>([['.', []]])
  for (const folder of found.keys()) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])
    const names = entries.map(({ name }) => name)
    // Another repository has its own checks.
    if (folder !== '.' && names.includes('.git')) continue
    found.set(folder, names)
    if (folder !== '.' && folder.split('/').length === DEEPEST_SUITE) continue
    for (const { name } of entries.filter((entry) => entry.isDirectory()))
      if (!notSource.test(name) && !notOwn.test(name)) found.set(posix.join(folder, name), [])
  }
  return found
}

async function hasTests(folder: string, { sources }: RunnerAdapter): Promise<boolean> {
  let seen = 0
  for await (const file of glob('**/*.*', {
    cwd: folder,
    exclude: (path) => notSource.test(basename(path)),
  })) {
    if (sources?.test(file) && (await holdsTests(folder, file.replaceAll(sep, '/')))) return true
    if (++seen > MOST_FILES_SEARCHED) break
  }
  return false
}

/** Reads the project's files and runs none of its code. A suite without a test command may have other checks. */
export async function findSuites(root: string): Promise<Suite[]> {
  const suites: Suite[] = []
  const tested: { folder: string; runner: RunnerAdapter }[] = []
  for (const [folder, names] of await candidates(root)) {
    for (const runner of runners) {
      if (!runner.detect || (folder !== '.' && !runner.manifests?.some((name) => names.includes(name))))
        continue
      const covered = tested.some(
        (other) =>
          other.runner.sources === runner.sources &&
          (other.folder === folder || (isUnder(other.folder, folder) && !runner.modulesRunApart)),
      )
      const commands = covered ? null : await runner.detect(join(root, folder), root)
      const isFirst = folder === '.' && tested.length === 0
      if (!commands || (!isFirst && !(commands.test && (await hasTests(join(root, folder), runner)))))
        continue
      suites.push({ runner, folder, commands })
      if (!commands.test) continue
      // A script may run the tests of other languages too.
      const { called } = await describeTestCommand(commands.test, join(root, folder))
      tested.push(...[runner, ...called].map((each) => ({ folder, runner: each })))
    }
  }
  return suites
}
