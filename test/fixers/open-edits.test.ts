import { globSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { protectedTests } from '../../src-main/fixers/edit-guards.ts'
import { OpenEdits } from '../../src-main/fixers/open-edits.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { edit, never, readable, workspaceOf } from '../project/support.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { fixAdd, maths, mathsWith } from '../support/maths-project.ts'
import { serviceWithModel } from '../support/service.ts'

test('what another program writes during a task is guarded, proved and proposed', async () => {
  const plan = {
    summary: 'Add',
    steps: ['Add'],
    files: [],
    commands: [],
    risk: { level: 'low', reason: '-' },
  }
  const { home, run, call, project } = await serviceWithModel((_request, index) => {
    if (index === 0) return JSON.stringify(plan)
    if (index > 1) return 'Done.'
    writeFiles(globSync(join(home, 'workspaces/*/copy/*'))[0], {
      'maths.js': mathsWith(fixAdd),
      'maths.test.js': maths['maths.test.js'].replace('12), 6', '12), 4'),
      'cut.js': 'export const cut = {',
      '.env': 'TOKEN=1',
    })
    return 'Done.'
  })
  const litter = "import { writeFileSync } from 'node:fs'\nwriteFileSync('report.txt', '')\n"
  const path = await project({ ...maths, 'litter.test.js': litter })
  const { id, changes } = await run('run.task', { path, request: 'Fix add' })
  expect(changes).toMatchObject([{ proof: 'proven', files: [{ path: 'maths.js' }] }])
  const refused = (await call('run.activity', { id })).filter(({ outcome }) => outcome === 'refused')
  expect(refused.map(({ detail }) => detail)).toEqual([
    expect.stringContaining('.env holds credentials'),
    'In cut.js, it would not parse.',
    expect.stringContaining('maths.test.js is off limits'),
  ])
})

test("what the author's own checks write is not an edit", async () => {
  const root = tempFolder({ a: 'a' })
  const workspace = await workspaceOf(root)
  const runner = await createCheckRunner({ root, home: tempFolder(), settings: await detectChecks(root) })
  const open = new OpenEdits(workspace, { kept: () => [], openedTests: [], note: () => {} })
  writeFiles(workspace.root, { before: '' })
  await (
    await open.watch(runner).start('echo > a; echo > litter', workspace, { signal: never })
  ).exited
  writeFiles(workspace.root, { after: '' })
  expect(readable(await open.top())).toEqual({ after: [null, ''], before: [null, ''] })
})

const rust = (code, cases) => `fn f() { ${code} }\n\n#[cfg(test)]\nmod tests {\n${cases}}\n`

test.each([
  ['a case after a last line with no end', 'a_test.go', 'one', 'one\ntwo\n', true],
  ['a case and a fix in one Rust file', 'lib.rs', rust(1, 'one\n'), rust(2, 'one\ntwo\n'), true],
  ['a changed case in a Rust file', 'lib.rs', rust(1, 'one\n'), rust(2, 'two\n'), false],
  ['a removed line', 'test_a.py', 'one\ntwo\n', 'one\n', false],
  ['a line in a fixture', 'test/expected.txt', 'one\n', 'one\ntwo\n', false],
  ['a line in a mock', '__mocks__/a.js', 'one\n', 'one\ntwo\n', false],
  ["a line in the runner's settings", 'tests/conftest.py', 'one\n', 'one\ntwo\n', false],
])('%s', (_name, path, base, next, allowed) => {
  expect(protectedTests(edit(path, base, next)) === null).toBe(allowed)
})
