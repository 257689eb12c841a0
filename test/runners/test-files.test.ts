import { expect, test } from 'vitest'
import { touchedTests } from '../../src-main/runners/test-files.ts'
import { edit } from '../support/gate.ts'

const manifest = (scripts, more = {}) =>
  JSON.stringify({ scripts: { test: 'npm run unit', unit: 'mocha', docs: 'typedoc', ...scripts }, ...more })

test.each([
  ['a script that the test script calls', 'package.json', manifest({}), manifest({ unit: 'true' }), true],
  [
    'a hook before the test script',
    'package.json',
    manifest({}),
    manifest({ pretest: 'node bend.js' }),
    true,
  ],
  [
    "a runner's key in the manifest",
    'package.json',
    manifest({}),
    manifest({}, { mocha: { grep: 'x' } }),
    true,
  ],
  ['an unrelated script', 'package.json', manifest({}), manifest({ docs: 'jsdoc' }), false],
  ['a dependency', 'package.json', manifest({}), manifest({}, { dependencies: { ms: '2' } }), false],
  ['a new conftest', 'pkg/conftest.py', null, 'x\n', true],
  ['a new test', 'test/new.test.js', null, 'x\n', false],
  ['a fixture, in any letter case', 'Tests/data.json', '1', '2', true],
  [
    "pytest's section",
    'pyproject.toml',
    '[project]\n',
    '[project]\n[tool.pytest.ini_options]\naddopts = "-k a"\n',
    true,
  ],
  [
    'a Rust unit test',
    'src/lib.rs',
    'fn a() {}\n#[cfg(test)]\nmod t { 1 }',
    'fn a() {}\n#[cfg(test)]\nmod t { 2 }',
    true,
  ],
  [
    'the code above it',
    'src/lib.rs',
    'fn a() {}\n#[cfg(test)]\nmod t { 1 }',
    'fn b() {}\n#[cfg(test)]\nmod t { 1 }',
    false,
  ],
  ['a workflow named test', '.github/workflows/test.yml', '1', '2', false],
  ['a file with "test" inside a word', 'src/latest.js', '1', '2', false],
])('whether %s touches the tests', (_name, path, base, next, touches) => {
  expect(touchedTests(edit(path, next, base)) !== null).toBe(touches)
})
