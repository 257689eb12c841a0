// The project's own linters and type checkers, each on the real tool.
import { execSync } from 'node:child_process'
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { needs, scripts } from '../runners/project.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import { openTestService, repository } from '../support/service.ts'

const listed = ({ findings }) => findings.map(({ path, line, rule }) => `${path}:${line} ${rule}`).sort()

async function open(files: Record<string, string>) {
  const service = await openTestService()
  const path = await service.project(files)
  const review = (more = {}) => service.run('run.review', { path, fix: false, ...more })
  return { ...service, path, review }
}

function linkEslint(root: string) {
  mkdirSync(join(root, 'node_modules/.bin'), { recursive: true })
  const program = realpathSync(execSync('command -v eslint').toString().trim())
  symlinkSync(join(program, '../..'), join(root, 'node_modules/eslint'))
  symlinkSync('../eslint/bin/eslint.js', join(root, 'node_modules/.bin/eslint'))
}

const shop = 'import os\n\n\ndef total(a: int) -> str:\n    print(missing)\n    return a\n'

test('ruff and mypy: run once when trusted, fix nothing, keep to the scope, and dismissals hold', async (context) => {
  needs(context, 'ruff', 'ruff --version')
  needs(context, 'mypy', 'mypy --version')
  const { path, review, call, events } = await open({
    'pyproject.toml': '[tool.ruff]\nfix = true\nlint.select = ["F"]\n[tool.mypy]\npretty = true\n',
    'shop/__init__.py': 'import not_installed  # noqa: F401\n',
    'shop/cart.py': shop,
    'tools/x.py': 'import sys\n',
  })
  const before = readTree(path)
  const first = await review()
  expect(listed(first)).toEqual([
    'shop/cart.py:1 ruff/F401',
    'shop/cart.py:5 ruff/F821',
    'shop/cart.py:6 mypy/return-value',
    'tools/x.py:1 ruff/F401',
  ])
  expect(readTree(path)).toEqual(before)
  expect((await events()).filter(({ action }) => action === 'check.ran')).toHaveLength(2)
  expect(listed(await review({ scope: { kind: 'folder', path: 'tools' } }))).toEqual([
    'tools/x.py:1 ruff/F401',
  ])

  const { id } = first.findings.find(({ source }) => source === 'mypy')
  await call('finding.dismiss', { path, findingId: id, reason: 'Known' })
  writeFiles(path, { 'shop/cart.py': `# Carts.\n${shop}` })
  const second = await review()
  expect(second.findings.map((each) => each.id)).toEqual(first.findings.map((each) => each.id))
  expect(second.findings.filter(({ dismissed }) => dismissed)).toMatchObject([{ id, line: 7 }])

  await call('project.trust', { path, trusted: false })
  expect(listed(await review())).toEqual(['shop/cart.py:6 ruff/F821'])
})

test('pyright', async (context) => {
  needs(context, 'pyright', 'command -v pyright')
  const { review } = await open({ 'pyrightconfig.json': '{}', 'mon café/cart.py': shop })
  expect(listed(await review())).toEqual([
    'mon café/cart.py:5 ruff/F821',
    'mon café/cart.py:6 pyright/reportReturnType',
  ])
})

test('ESLint and tsc, with no script that is fit to be a check', async (context) => {
  needs(context, 'eslint', 'command -v eslint')
  const { path, review } = await open({
    ...scripts({ lint: 'eslint src --fix' }, { type: 'module' }),
    'eslint.config.js': "export default [{ rules: { 'prefer-const': 2, 'no-debugger': 2, eqeqeq: 1 } }]",
    'tsconfig.json': '{ "include": ["src"], "compilerOptions": { "lib": ["es5"], "types": [] } }',
    'src/(shop)/[id]/a.js': 'let a = 1\ndebugger\nexport const b = a == 2\n',
    'src/(shop)/[id]/b.ts': "export const c: number = 'a'\nexport const d = totl\n",
    'unlinted.js': 'let a = 1\nexport { a }\n',
  })
  linkEslint(path)
  symlinkSync(realpathSync('node_modules/typescript'), join(path, 'node_modules/typescript'))
  symlinkSync('../typescript/bin/tsc', join(path, 'node_modules/.bin/tsc'))
  expect(listed(await review()).map((line) => line.replace('src/(shop)/[id]/', ''))).toEqual([
    'a.js:1 eslint/prefer-const',
    'a.js:2 no-debugger',
    'a.js:3 eslint/eqeqeq',
    'b.ts:1 tsc/TS2322',
    'b.ts:2 no-undef',
  ])
})

test("a lint script goes on after a tool fails, and a package's files are told from another's", async (context) => {
  needs(context, 'ruff', 'ruff --version')
  const lint = scripts({ lint: 'ruff check --select F401 && ruff check --select E711' })['package.json']
  const { review, events } = await open({
    ...scripts({}, { workspaces: ['a', 'b'] }),
    'a/package.json': lint,
    'a/ruff.toml': 'fix = true\n',
    'a/main.py': 'import os\nprint(1 == 1, len == None)\n',
    'b/package.json': lint,
    'b/main.py': '\n\nimport os\n',
    'main.py': '',
  })
  expect(listed(await review())).toEqual([
    'a/main.py:1 ruff/F401',
    'a/main.py:2 ruff/E711',
    'b/main.py:3 ruff/F401',
  ])
  expect((await events()).find(({ action }) => action === 'check.ran').data.outcome).toBe('failed')
})

test('an error that uncommitted edits brought is one finding', async (context) => {
  needs(context, 'ruff', 'ruff --version')
  const { call, run } = await openTestService()
  const path = repository({ 'ruff.toml': 'lint.select = ["F"]\n', 'a.py': 'a = 1\n', 'b.py': 'b = 1\n' })
  await call('project.trust', { path, trusted: true })
  writeFiles(path, { 'a.py': 'a = 1\nimport os\n' })
  const review = await run('run.review', { path, fix: false, scope: { kind: 'uncommitted' } })
  expect(listed(review)).toEqual(['a.py:2 ruff/F401'])
})

test('go vet and staticcheck', async (context) => {
  needs(context, 'staticcheck', 'go version && staticcheck -version')
  const { review } = await open({
    'go.mod': 'module shop\n\ngo 1.20\n',
    'staticcheck.conf': '',
    'cart/cart.go':
      'package cart\n\nfunc Same(a int) bool {\n\ta = a\n\treturn a == a\n}\n\nfunc unused() {}\n',
  })
  expect(listed(await review({ testCommand: 'true' }))).toEqual([
    'cart/cart.go:4 go-vet',
    'cart/cart.go:5 staticcheck/SA4000',
    'cart/cart.go:8 staticcheck/U1000',
  ])
})

test('clippy', async (context) => {
  needs(context, 'clippy', 'cargo clippy --version')
  const { review } = await open({
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    '.github/workflows/ci.yml': 'steps:\n  - run: cargo clippy --fix --all-targets -- -D warnings\n',
    'src/lib.rs': 'pub fn same(a: i32) -> bool {\n    return a == a;\n}\n',
  })
  const { findings, checked } = await review({ testCommand: 'true' })
  expect(checked).toContain('cargo clippy --all-targets -- -D warnings')
  expect(findings).toMatchObject([
    { path: 'src/lib.rs', line: 2, column: 12, rule: 'clippy/eq_op', category: 'bug' },
    { path: 'src/lib.rs', line: 2, column: 5, rule: 'clippy/needless_return', category: 'quality' },
  ])
})

test.each([
  [
    'is installed and not set up',
    { 'a.py': '', 'pyproject.toml': '[project]\n', 'Cargo.toml': '[package]\n' },
  ],
  ['is set up and not installed', { ...scripts({}), 'eslint.config.js': '', 'tsconfig.json': '{}' }],
  [
    'only formats',
    { 'pyproject.toml': '[tool.ruff]\nline-length = 99\n', Makefile: 'tidy:\n\truff format\n' },
  ],
  [
    'already runs in the build',
    { ...scripts({ build: 'tsc' }), 'tsconfig.json': '{}', 'node_modules/.bin/tsc': '' },
  ],
])('a tool that %s is no check', async (_, files) => {
  const { lint, typecheck } = (await detectChecks(tempFolder(files))).commands
  expect([lint, typecheck]).toEqual([undefined, undefined])
})
