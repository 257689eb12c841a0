import { expect, test } from 'vitest'
import { isTestFile, testFileClassifier, touchedTests } from '../../src-main/runners/test-files.ts'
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

test.each([
  ['spec/cart.js', true],
  ['src/spec/cart.spec.js', true],
  ['src/spec/__tests__/cart.js', true],
  ['src/test/java/spec/Carts.java', true],
  ['spec/testdata/input.go', true],
  ['src/spec/parser.ts', false],
  ['packages/a/lib/openapi/specs/v3.json', false],
  ['internal/spec/parser.go', false],
  ['shop/spec/parser.py', false],
  ['core/src/main/java/org/test/Runner.java', false],
])('by its path alone, whether %s is a test is %s', (path, is) => expect(isTestFile(path)).toBe(is))

test.each([
  ['src/spec/cartSpec.js', 'adds', 'src/spec/cartSpec.js', true],
  ['src/spec/cart.spec.js', 'adds', 'src/spec/helper.js', true],
  ['checks/cart.js', 'adds', 'checks/cart.js', true],
  ['src/cart_spec.js', 'adds', 'src/new_spec.js', true],
  ['src/spec/parser.test.js', 'parses', 'src/spec/parser.js', false],
  ['test/cart.test.js', 'adds', 'src/spec/parser.js', false],
  ['test/cart.test.js', 'adds', 'src/type-spec.ts', false],
  ['src/spec/mod.rs', 'tests::adds', 'src/spec/mod.rs', false],
  ['shop/cart.py', 'shop.cart.add', 'shop/cart.py', false],
])('once %s has run "%s", whether %s is a test is %s', (file, name, path, is) => {
  expect(testFileClassifier([{ tests: [{ id: name, name, file, status: 'passed' }] }])(path)).toBe(is)
})
