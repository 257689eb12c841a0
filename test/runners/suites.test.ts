import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { installCommand } from '../../src-main/runners/install.ts'
import { stepsOf } from '../../src-main/runners/shell.ts'
import { tempFolder } from '../support/folders.ts'
import { needs, nodeTest, openProject, runProject, scripts, statuses, warmGo } from './project.ts'

const failing = nodeTest(`test('a', () => assert.fail())`)
const passing = nodeTest(`test('b', () => require('./lib.js'))`)
const two = { 'a.test.js': failing, 'b.test.js': passing, 'lib.js': '' }
const both = { 'a.test.js > a': 'failed', 'b.test.js > b': 'passed' }

test.each([
  ['a && b', ['a', 'b']],
  [`a "x && y" '&&' 2>&1 && (b && c) && d $(e && f)`, [`a "x && y" '&&' 2>&1`, '(b && c)', 'd $(e && f)']],
  ['a && b || c', ['a && b || c']],
  ['if a && b; then c; fi', ['if a && b; then c; fi']],
])('the steps of %s', (command, steps) => expect(stepsOf(command)).toEqual(steps))

test('a failing suite hides no other, whatever starts them', async () => {
  const files = { ...two, 'all.sh': 'set -e\nnode --test a.test.js\nnode --test b.test.js\n' }
  const result = await runProject(files, { test: 'sh all.sh' })
  expect(statuses(result)).toEqual(both)
  expect(result).toMatchObject({ outcome: 'failed', exitCode: 1, loadErrors: [] })
})

test.each([
  ['npm', []],
  ['pnpm', ['pnpm']],
  ['yarn', ['yarn']],
])('with %s, a failing lint before the tests is named and hides none', async (manager, tools) => {
  const files = {
    ...two,
    ...scripts({ pretest: 'sh lint.sh', test: `sh 'the types.sh' && node --test` }),
    'lint.sh': 'exit 3',
    'the types.sh': 'exit 2',
  }
  const command = `${manager} test ${manager === 'npm' ? '-- ' : ''}b.test.js`
  const result = await runProject(files, { test: command, tools })
  expect(statuses(result)).toEqual({ 'b.test.js > b': 'passed' })
  expect(result).toMatchObject({
    outcome: 'failed',
    exitCode: 3,
    loadErrors: [],
    failedSteps: ['sh lint.sh', `sh 'the types.sh'`],
  })
})

test('a step that is no check still guards those after it, and their files count as not run', async () => {
  const project = await openProject(two, { test: 'node --test a.test.js && false && node --test b.test.js' })
  const result = await project.run()
  expect(statuses(result)).toEqual({ 'a.test.js > a': 'failed' })
  expect(await project.runner.notRun(project.workspace, result, ['lib.js', 'README.md'])).toEqual([
    { path: 'lib.js', reason: 'The tests that import it did not run: b.test.js.' },
  ])
})

const python = {
  'api/pyproject.toml': '[project]\nname = "api"\n',
  'api/calc.py': 'one = 1\n',
  'api/test_calc.py':
    'import calc\ndef test_wrong():\n    assert calc.one == 2\ndef test_right():\n    pass\n',
}
const go = {
  'tools/cli/go.mod': 'module example.com/cli\n\ngo 1.20\n',
  'tools/cli/sum/sum.go': 'package sum\n',
  'tools/cli/sum/sum_test.go':
    'package sum\nimport "testing"\nfunc TestWrong(t *testing.T) { t.Fail() }\nfunc TestRight(t *testing.T) {}\n',
}
const polyglot = { ...two, ...scripts({ test: 'node --test' }), ...python, ...go }

test('finds the suites of every language, and none in examples or in a module without tests', async () => {
  const root = tempFolder({
    ...polyglot,
    'examples/go.mod': 'module example',
    'examples/a_test.go': '',
    'gen/go.mod': 'module gen',
  })
  expect((await detectChecks(root)).commands).toEqual({
    test: expect.stringMatching(
      /^npm test && \(cd api && .*pytest\) && \(cd tools\/cli && go test \.\/\.\.\.\)$/,
    ),
    lint: '(cd tools/cli && go vet ./...)',
  })
  expect(await installCommand(root)).toMatch(
    /^\(cd api && .*pip install.*\(cd tools\/cli && go mod download\)$/,
  )
})

test('runs the suites of every language, and for one case only its own', async (context) => {
  needs(context, 'pytest', 'python3 -m pytest --version')
  needs(context, 'Go', 'go version')
  const command = 'npm test && (cd api && python3 -m pytest -xq) && (cd tools/cli && go test -failfast ./...)'
  const project = await openProject(polyglot, { test: command })
  const result = await project.run(warmGo())
  expect(statuses(result)).toEqual({
    ...both,
    'api/test_calc.py > test_wrong': 'failed',
    'api/test_calc.py > test_right': 'passed',
    'tools/cli/sum > TestWrong': 'failed',
    'tools/cli/sum > TestRight': 'passed',
  })
  expect(result.loadErrors).toEqual([])
  const sources = ['lib.js', 'api/calc.py', 'tools/cli/sum/sum.go']
  expect(await project.runner.notRun(project.workspace, result, sources)).toEqual([])
  expect([...(await project.runner.testsReaching(project.workspace, sources)).values()]).toEqual([
    ['b.test.js'],
    ['api/test_calc.py'],
    ['tools/cli/sum'],
  ])
  for (const one of result.tests.filter(({ name }) => /right/i.test(name))) {
    const some = await project.run({ ...warmGo(), only: { testFiles: [], changedFiles: [], cases: [one] } })
    expect(some).toMatchObject({ outcome: 'passed', partial: true, tests: [one] })
  }
})

test("a suite whose runner is not installed leaves the others' results, and its files count as not run", async () => {
  const project = await openProject(
    { ...two, ...python },
    { test: 'node --test && (cd api && python3 -S -m pytest)' },
  )
  const result = await project.run()
  expect(result).toMatchObject({
    outcome: 'failed',
    loadErrors: [],
    failedSteps: [expect.stringContaining('pytest')],
  })
  expect(statuses(result)).toEqual(both)
  expect(await project.runner.notRun(project.workspace, result, ['lib.js', 'api/calc.py'])).toMatchObject([
    { path: 'api/calc.py' },
  ])
})

test('serial checks of two processes take turns', async () => {
  const [root, home, shared] = [tempFolder({ 'a.txt': '' }), tempFolder(), tempFolder()]
  const child = join(import.meta.dirname, 'serial-child.ts')
  const start = (way: string) => promisify(execFile)(process.execPath, [child, root, home, shared, way])
  await Promise.all([start('check'), start('harness')])
  expect(readFileSync(join(shared, 'log'), 'utf8')).toBe('in\nout\nin\nout\n')
})
