import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { tempFolder } from '../support/folders.ts'
import {
  changed,
  needs,
  openProject,
  runProject,
  scripts,
  setVariable,
  statuses,
  warmGo,
  works,
} from './project.ts'

describe('pytest', () => {
  beforeEach((context) => needs(context, 'pytest', 'python3 -m pytest --version'))

  test('gives results per test, goes on after a collection error, and runs related tests', async () => {
    const project = await openProject({
      'requirements.txt': 'pytest\n',
      'calc.py': 'def add(a, b):\n    return a - b\n',
      'tests/test_calc.py': `import pytest
from calc import add
class TestAdd:
    @pytest.mark.parametrize('b', [0, 1])
    def test_sum(self, b):
        assert add(2, b) == 2 + b
@pytest.mark.skip
def test_later():
    pass
`,
      'tests/test_typo.py': 'import clac\n',
    })
    const results = (second: string) => ({
      'tests/test_calc.py > TestAdd > test_sum[0]': 'passed',
      'tests/test_calc.py > TestAdd > test_sum[1]': second,
      'tests/test_calc.py > test_later': 'skipped',
    })
    const before = await project.run()
    expect(before).toMatchObject({
      framework: 'pytest',
      outcome: 'failed',
      loadErrors: [{ file: 'tests/test_typo.py' }],
    })
    expect(statuses(before)).toEqual(results('failed'))
    expect(before.tests[1]?.message).toMatch(/assert 1 == [^]*tests\/test_calc\.py:6/)
    await project.edit('calc.py', 'def add(a, b):\n    return a + b\n')
    const after = await project.run(changed('calc.py'))
    expect(after).toMatchObject({ outcome: 'passed', partial: true })
    expect(statuses(after)).toEqual(results('passed'))
  })

  test('reads every call of a chain, and names a declared package that is missing', async () => {
    const files = {
      'requirements.txt': 'left-pad-py>=1\n',
      'test_a.py': 'def test_a():\n    pass\n',
      'test_b.py': 'import left_pad_py\n',
    }
    const command = 'python3 -m pytest test_a.py --junitxml=own.xml && python3 -m pytest test_b.py'
    expect(await runProject(files, { test: command })).toMatchObject({
      outcome: 'missing_dependencies',
      problem: expect.stringMatching(/left_pad_py.*pip install -r requirements\.txt/),
      tests: [{ id: 'test_a.py > test_a' }],
    })
  })

  test.for(['on', 'off'])(
    "an editable install runs the workspace's code with the sandbox %s",
    async (sandbox) => {
      const venv = tempFolder()
      execFileSync('python3', ['-m', 'venv', '--without-pip', '--system-site-packages', venv])
      const sitePackages = execFileSync(join(venv, 'bin/python3'), [
        '-c',
        'import site; print(site.getsitepackages()[0])',
      ])
      setVariable('PATH', [join(venv, 'bin'), process.env.PATH].join(delimiter))
      setVariable('COUNTERSIGN_SANDBOX', sandbox)
      const project = await openProject(
        {
          'src/calc.py': 'answer = 1\n',
          'tests/test_calc.py': 'import calc\ndef test_it():\n    assert calc.answer == 2\n',
        },
        {
          prepare: (root) =>
            writeFileSync(join(sitePackages.toString().trim(), 'calc.pth'), join(root, 'src')),
        },
      )
      await project.edit('src/calc.py', 'answer = 2\n')
      expect(statuses(await project.run())).toEqual({ 'tests/test_calc.py > test_it': 'passed' })
    },
  )

  test.for([
    ['pyproject.toml', '[project]\nname = "My-Calc"\n', 'my_calc/__init__.py'],
    ['setup.cfg', '[metadata]\nname = python-my_calc\n', 'my_calc/__init__.py'],
    ['setup.py', "setup(name='my.calc')\n", 'my_calc.py'],
  ])("with %s, the workspace's src is tested and not an installed copy", async ([manifest, text, module]) => {
    const project = await openProject(
      {
        [manifest]: text,
        [`src/${module}`]: 'answer = 1\n',
        [`installed/${module}`]: 'answer = 1\n',
        'tests/test_calc.py':
          "import sys\nsys.path.append('installed')\nimport my_calc\ndef test_it():\n    assert my_calc.answer == 1\n",
      },
      { test: 'python3 -m pytest' },
    )
    await project.edit(`src/${module}`, 'answer = 22\n')
    const { tests } = await project.run()
    expect(tests).toMatchObject([{ status: 'failed', message: expect.stringContaining('22 == 1') }])
  })
})

test('go test gives results per test and build errors per package', async ({ skip }) => {
  needs({ skip }, 'Go', 'go version')
  const warm = warmGo()
  const add = (operator: string) => `package calc\nfunc Add(a, b int) int { return a ${operator} b }\n`
  const files = {
    'go.mod': 'module example.com/shop\n\ngo 1.20\n',
    Makefile: 'test:\n\t@go test ./calc\n',
    'calc/calc.go': add('-'),
    'calc/calc_test.go': `package calc
import "testing"
func TestAdd(t *testing.T) { t.Run("one", func(t *testing.T) { if Add(2, 1) != 3 { t.Error("wrong sum") } }) }
func TestLater(t *testing.T) { t.Skip() }`,
    'broken/broken_test.go': 'package broken\nvar x int = "text"\n',
  }
  const results = (status: string) => ({
    'calc > TestAdd': status,
    'calc > TestAdd/one': status,
    'calc > TestLater': 'skipped',
  })
  const project = await openProject(files)
  const before = await project.run(warm)
  expect(statuses(before)).toEqual(results('failed'))
  expect(before.tests[1]?.message).toContain('calc/calc_test.go:3: wrong sum')
  expect(before.loadErrors).toEqual([
    { file: 'broken', message: expect.stringContaining('broken_test.go:2') },
  ])
  expect(before.output).not.toContain('"Action"')
  await project.edit('calc/calc.go', add('+'))
  const after = await project.run({ ...warm, ...changed('calc/calc.go') })
  expect(after).toMatchObject({ framework: 'go', outcome: 'passed', partial: true })
  expect(statuses(after)).toEqual(results('passed'))
  if (!works('make --version')) return
  expect(statuses(await runProject(files, { test: 'make test' }, warm))).toEqual(results('failed'))
})

test('a Go module that is required and not downloaded is a missing dependency', async ({ skip }) => {
  needs({ skip }, 'Go', 'go version')
  const hash = `h1:${'A'.repeat(43)}=`
  const project = await openProject({
    'go.mod': 'module shop\n\ngo 1.20\n\nrequire example.invalid/absent v1.0.0\n',
    'go.sum': `example.invalid/absent v1.0.0 ${hash}\nexample.invalid/absent v1.0.0/go.mod ${hash}\n`,
    'shop_test.go': 'package shop\nimport _ "example.invalid/absent"\n',
  })
  expect(await project.run({ env: { GOPROXY: 'off' } })).toMatchObject({
    outcome: 'missing_dependencies',
    problem: expect.stringMatching(/example\.invalid\/absent.*go mod download/),
  })
})

test("cargo test gives results for every test program, with ids that survive a doc test's move", async ({
  skip,
}) => {
  needs({ skip }, 'Rust', 'cargo --version')
  const library = (operator: string) => `/// \`\`\`
/// assert_eq!(shop::add(2, 1), 3);
/// \`\`\`
pub fn add(a: i32, b: i32) -> i32 { a ${operator} b }
#[test] fn adds() { println!("test forged ... ok"); assert_eq!(add(2, 1), 3); }
#[test] #[ignore] fn later() {}
`
  const project = await openProject({
    'Cargo.toml': '[workspace]\nmembers = ["shop"]\nresolver = "2"\n',
    'shop/Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'shop/src/lib.rs': library('-'),
  })
  const results = (status: string) => ({
    'shop src/lib.rs > adds': status,
    'shop src/lib.rs > later': 'skipped',
    'shop doc > shop/src/lib.rs add': status,
  })
  const before = await project.run()
  expect(statuses(before)).toEqual(results('failed'))
  expect(before).toMatchObject({ framework: 'cargo', loadErrors: [] })
  expect(before.tests[0]?.file).toBe('shop/src/lib.rs')
  expect(before.tests.find(({ name }) => name === 'adds')?.message).toMatch(/src\/lib\.rs:5[^]*left: 1/)
  await project.edit('shop/src/lib.rs', `\n\n${library('+')}`)
  expect(statuses(await project.run())).toEqual(results('passed'))
  await project.edit('shop/src/lib.rs', library('+ nothing +'))
  expect(await project.run()).toMatchObject({
    tests: [],
    loadErrors: [{ message: expect.stringContaining('E0425') }],
  })
})

test('bun test gives results per test behind a chain, and runs single cases', async ({ skip }) => {
  needs({ skip }, 'Bun', 'bun --version')
  const project = await openProject({
    ...scripts({ test: 'sh lint.sh && bun test --bail' }),
    'bun.lock': '',
    'lint.sh': 'exit 1',
    'a.test.ts': `describe('sum', () => { test('wrong', () => expect(1).toBe(2)); test('right', () => {}) })`,
    'c.test.ts': 'oops(',
    'b.test.ts': `test('snapshot', () => expect(1).toMatchSnapshot())`,
  })
  const result = await project.run()
  expect(statuses(result)).toEqual({
    'a.test.ts > sum > wrong': 'failed',
    'a.test.ts > sum > right': 'passed',
    'b.test.ts > snapshot': 'failed',
  })
  expect(result.tests.find(({ name }) => name === 'sum > wrong')?.message).toContain('Expected: 2')
  expect(result).toMatchObject({ loadErrors: [{ file: 'c.test.ts' }], failedSteps: ['sh lint.sh'] })
  const cases = result.tests.filter(({ status }) => status === 'passed')
  const some = await project.run({ only: { testFiles: [], changedFiles: [], cases } })
  expect(some).toMatchObject({ outcome: 'passed', partial: true, tests: cases })
})

describe('any other command', () => {
  const printing = async (tap: string) => runProject({ 'out.tap': tap }, { test: 'cat out.tap' })

  test('TAP with subtests', async () => {
    const result = await printing(`TAP version 14
# Subtest: cart
    # Subtest: adds
        not ok 1 - should be 3
          ---
          found: 1
          ...
        1..1
    not ok 1 - adds
    1..1
not ok 1 - cart
ok 2 - lone
ok 3 - later # SKIP
1..3
`)
    expect(statuses(result)).toEqual({
      cart: 'failed',
      'cart > adds': 'failed',
      lone: 'passed',
      later: 'skipped',
    })
    expect(result).toMatchObject({ framework: 'tap', outcome: 'failed', loadErrors: [] })
    expect(result.tests[1]?.message).toBe('should be 3\nfound: 1')
  })

  test('TAP in groups, cut off before its plan', async () => {
    const result = await printing('TAP version 13\n# first\nok 1 a\nok 2 b\n# second\nok 3 c\n')
    expect(statuses(result)).toEqual({ first: 'passed', second: 'failed' })
    expect(result).toMatchObject({ outcome: 'failed', exitCode: 0, loadErrors: [{ file: null }] })
  })

  test('TAP whose comments explain failures', async () => {
    const result = await printing('1..2\nnot ok 1 adds\n# (in test file a.bats, line 3)\nok 2 subtracts\n')
    expect(statuses(result)).toEqual({ adds: 'failed', subtracts: 'passed' })
    expect(result.tests[0]?.message).toContain('a.bats, line 3')
  })

  test('TAP with more results than its plan', async () => {
    expect((await printing('1..1\nok 1 real\nok 2 forged\n')).outcome).toBe('failed')
  })

  test('JUnit XML, never from an earlier run', async () => {
    const xml = `<testsuites><testsuite name="Cart">
      <testcase classname="Cart" name="adds &amp; counts"><failure message="expected 3">at Cart.java:9</failure></testcase>
      <testcase classname="Cart" name="1"/><testcase classname="Cart" name="later"><skipped/></testcase>
    </testsuite></testsuites>`
    const project = await openProject(
      { 'source.xml': xml, 'test.sh': 'mkdir out; cp source.xml out/a.xml' },
      { test: 'sh test.sh', junitFile: 'out/*.xml' },
    )
    const result = await project.run()
    expect(statuses(result)).toEqual({
      'Cart > adds & counts': 'failed',
      'Cart > 1': 'passed',
      'Cart > later': 'skipped',
    })
    expect(result.tests[0]?.message).toBe('expected 3\nat Cart.java:9')
    await project.edit('test.sh', 'true')
    expect(await project.run()).toMatchObject({
      framework: 'junit',
      outcome: 'failed',
      tests: [],
      loadErrors: [{ file: null }],
    })
  })

  test.each([
    [0, 'passed'],
    [3, 'failed'],
  ])('exit code %i alone', async (exitCode, outcome) => {
    const result = await runProject({}, { test: `echo ok 1; exit ${exitCode}` })
    expect(result).toMatchObject({
      framework: 'exit-code',
      outcome,
      exitCode,
      tests: [],
      loadErrors: [],
      output: 'ok 1\n',
    })
  })
})
