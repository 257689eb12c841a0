// From what a model calls a test, to what a runner can be asked for.
import { textOf } from '../../../core/bytes.ts'
import type { TestResult } from '../../../core/check.ts'
import { firstFew } from '../../../core/words.ts'
import { readTestSource } from '../../../languages/test-cases/read-cases.ts'
import { holdsTests, isTestFile } from '../../../runners/test-files.ts'
import type { ToolContext } from '../tool-context.ts'
import { Mistake, noSuchFile } from '../tools/tool.ts'

/** With no cases, all of the files. */
export interface ChosenTests {
  files: string[]
  cases: TestResult[]
}

const MOST_FILES_READ = 20

/** The cases that a file spells out, as results to ask for. Those with a computed title are left out. */
function casesIn(path: string, bytes: Uint8Array | null): TestResult[] {
  const written = (bytes && readTestSource(path, textOf(bytes))?.cases) ?? []
  return written.flatMap(({ titles }) => {
    const name = titles.filter(Boolean).join(' > ')
    return titles.at(-1) ? [{ id: `${path} > ${name}`, name, file: path, status: 'skipped' as const }] : []
  })
}

function named(tests: readonly TestResult[], name: string): TestResult[] {
  const exact = tests.filter((test) => ` > ${test.name}`.endsWith(` > ${name}`) || test.id === name)
  return exact.length > 0 ? exact : tests.filter((test) => test.name.includes(name))
}

async function testFilesAt(context: ToolContext, given: string): Promise<string[]> {
  const { workspace } = context.editSession
  const path = await workspace.resolve(given)
  const all = await workspace.list()
  const below = all.filter((file) => path === '' || file.startsWith(`${path}/`))
  if (below.length === 0 && !all.includes(path)) throw await noSuchFile(context, given)
  if (below.length === 0 && (await holdsTests(workspace.root, path))) return [path]
  const tests = below.filter(isTestFile)
  if (tests.length > 0) return tests
  throw new Mistake(
    'not a test',
    `${given} holds no tests. Give a test file. To run a script, use run_command.`,
  )
}

export async function chooseTests(
  context: ToolContext,
  asked: { path?: string; name?: string },
): Promise<ChosenTests> {
  const { editSession } = context
  const { workspace } = editSession
  const [path, ...titles] = asked.path?.split('::') ?? []
  const name = asked.name?.replace(/^\S+\.\w+::/, '').replaceAll('::', ' > ') || titles.join(' > ')
  const files = path ? await testFilesAt(context, path) : []
  const known = editSession.currentTests()?.tests ?? []
  const written = async (paths: string[]) =>
    (
      await Promise.all(
        paths.slice(0, MOST_FILES_READ).map(async (file) => casesIn(file, await workspace.read(file))),
      )
    ).flat()
  if (!name) {
    // A runner that reports by package would run all of the package for one file.
    const byCase = files.length === 1 && !known.some(({ file }) => file === files[0])
    return { files, cases: byCase ? await written(files) : [] }
  }
  const inFiles = known.filter(({ file }) => !path || files.includes(file ?? ''))
  const results = [name, asked.name ?? name]
    .map((spelling) => named(inFiles, spelling))
    .find((found) => found.length > 0)
  if (results) return { files, cases: results }
  const title =
    name
      .split(' > ')
      .at(-1)!
      .replace(/\[.*|(?<=^\w+)\/.*/s, '') || name
  const holding = path ? files : (await workspace.search(title, { limit: 50 })).map((hit) => hit.path)
  const candidates = await written([...new Set(holding)])
  const cases = named(candidates, title)
  if (cases.length > 0) return { files, cases }
  const some =
    path && candidates.length > 0
      ? ` It has ${firstFew(
          candidates.map((test) => test.name),
          5,
        )}.`
      : ''
  throw new Mistake(
    'no such test',
    `No test is named "${name}".${some} Give only the path of a test file, or add the test with add_test.`,
  )
}

/** The tests that the open edits add, in `path` or anywhere. null when they touch no test file. */
export async function addedTests({ editSession }: ToolContext, path?: string): Promise<ChosenTests | null> {
  const open = (await editSession.openEdits()).filter((edit) => edit.next && (!path || edit.path === path))
  const cases = open.flatMap((edit) => {
    const old = new Set(casesIn(edit.path, edit.base).map(({ id }) => id))
    return casesIn(edit.path, edit.next).filter(({ id }) => !old.has(id))
  })
  const files = open
    .map((edit) => edit.path)
    .filter((file) => isTestFile(file) || cases.some((test) => test.file === file))
  return files.length > 0 ? { files, cases } : null
}
