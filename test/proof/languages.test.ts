import { expect, test } from 'vitest'
import { needs } from '../runners/project.ts'
import { projectWith, testFile, verdictOn } from './proposals.ts'

test('pytest: a new row proves a fix, beside rows whose ids hold a UUID', async ({ skip }) => {
  needs({ skip }, 'pytest', 'python3 -m pytest --version')
  const tests = (rows: string) => `import uuid
import pytest
from calc import size

@pytest.mark.parametrize("key", [str(uuid.uuid4()), str(uuid.uuid4())])
def test_key(key):
    assert size(len(key)) == 36

@pytest.mark.parametrize("number, want", [${rows}])
def test_size(number, want):
    assert size(number) == want
`
  const files = { 'calc.py': 'def size(n):\n    return n\n', 'test_calc.py': tests('(1, 1)') }
  const after = { 'calc.py': 'def size(n):\n    return abs(n)\n', 'test_calc.py': tests('(1, 1), (-2, 2)') }
  expect(await verdictOn(files, after)).toMatchObject({
    proof: 'proven',
    fixed: ['test_calc.py > test_size[-2-2]'],
    added: ['test_calc.py > test_size[-2-2]'],
    vanished: [],
    mode: 'auto_approved',
  })
})

test("pytest: a doctest's answer bent to the wrong result is no proof", async ({ skip }) => {
  needs({ skip }, 'pytest', 'python3 -m pytest --version')
  const calc = (answer: number) =>
    `def add(a, b):\n    """\n    >>> add(2, 3)\n    ${answer}\n    """\n    return a - b\n`
  const files = { 'pytest.ini': '[pytest]\naddopts = --doctest-modules\n', 'calc.py': calc(5) }
  expect(await verdictOn(files, { 'calc.py': calc(-1) })).toMatchObject({
    proof: 'passing',
    rewritten: [expect.stringContaining('calc.add')],
    approvals: 1,
  })
})

test('pytest: nor is an answer bent in a page of examples', async ({ skip }) => {
  needs({ skip }, 'pytest', 'python3 -m pytest --version')
  const files = { 'pytest.ini': '[pytest]\naddopts = --doctest-glob=*.md\n', 'README.md': '>>> 2 - 3\n5\n' }
  expect(await verdictOn(files, { 'README.md': '>>> 2 - 3\n-1\n' })).toMatchObject({
    proof: 'passing',
    rewrites: [{ path: 'README.md' }],
    approvals: 1,
  })
})

test('Go: a test that does not compile on the old code proves a feature by catching a mutant', async ({
  skip,
}) => {
  needs({ skip }, 'Go', 'go version')
  const files = {
    'go.mod': 'module calc\n\ngo 1.21\n',
    'calc.go': 'package calc\n\nconst One = 1\n',
    'calc_test.go':
      'package calc\n\nimport "testing"\n\nfunc TestOne(t *testing.T) {\n\tif One != 1 {\n\t\tt.Fail()\n\t}\n}\n',
  }
  const after = {
    'calc.go': `${files['calc.go']}\nfunc Next(n int) int {\n\treturn n + One\n}\n`,
    'calc_test.go': `${files['calc_test.go']}\nfunc TestNext(t *testing.T) {\n\tif Next(1) != 2 {\n\t\tt.Fail()\n\t}\n}\n`,
  }
  expect(await verdictOn(files, after)).toMatchObject({
    proof: 'proven',
    fixed: ['TestNext'],
    mode: 'auto_approved',
  })
})

test('Rust: tests in the source file are taken apart from its code', async ({ skip }) => {
  needs({ skip }, 'Cargo', 'cargo --version')
  const lib = (body: string, ...rows: [string, string][]) =>
    `pub fn size(n: i32) -> i32 {\n    ${body}\n}\n\n#[cfg(test)]\nmod tests {\n${rows
      .map(
        ([name, row]) => `    #[test]\n    fn ${name}() {\n        assert_eq!(super::size${row});\n    }\n`,
      )
      .join('')}}\n`
  const { propose } = await projectWith({
    'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    'src/lib.rs': lib('n', ['one', '(1), 1']),
  })
  expect(
    await propose({ 'src/lib.rs': lib('n.abs()', ['one', '(1), 1'], ['below', '(-2), 2']) }),
  ).toMatchObject({
    proof: 'proven',
    fixed: ['calc src/lib.rs > tests::below'],
    mode: 'auto_approved',
  })
  expect(await propose({ 'src/lib.rs': lib('n + 1', ['one', '(1), 2']) })).toMatchObject({
    proof: 'passing',
    rewritten: ['calc src/lib.rs > tests::one'],
    approvals: 1,
  })
})

test('source under src/spec is code, and its fix is proven', async () => {
  const files = {
    'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
    'text.js': "export * from './src/spec/version.js'\n",
    'src/spec/version.js': 'export const version = 1\n',
    'text.test.js': testFile("test('is two', () => assert.equal(text.version, 2))"),
  }
  expect(await verdictOn(files, { 'src/spec/version.js': 'export const version = 2\n' })).toMatchObject({
    proof: 'proven',
    mode: 'auto_approved',
  })
})
