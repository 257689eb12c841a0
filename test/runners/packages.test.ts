import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { installCommand } from '../../src-main/runners/install.ts'
import { tempFolder } from '../support/folders.ts'
import { changed, nodeTest, openProject, runProject, scripts, setVariable, statuses } from './project.ts'

const json = JSON.stringify

test.each([
  [{}, {}, null],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), {}, null],
  [{ 'package.json': '{ not json' }, {}, null],
  [
    {
      'package.json': `\uFEFF${json({ scripts: { test: 'jest', lint: 'eslint', 'type-check': 'tsc', build: 'tsc' }, devDependencies: { jest: '*' } })}`,
    },
    { test: 'npm test', lint: 'npm run lint', typecheck: 'npm run type-check', build: 'npm run build' },
    'npm install',
  ],
  [
    { ...scripts({ test: 'a' }, { dependencies: { a: '1' } }), 'pnpm-lock.yaml': '' },
    { test: 'pnpm test' },
    'pnpm install',
  ],
  [
    scripts({ test: 'a' }, { dependencies: { a: '1' }, packageManager: 'yarn@4.1.0' }),
    { test: 'yarn test' },
    'yarn install',
  ],
  [scripts({ test: 'a', lint: null }, { workspaces: { packages: 'a/*' } }), { test: 'npm test' }, null],
  [
    { ...scripts({ test: 'a' }), 'pnpm-workspace.yaml': 'packages:\n  - **/a\n' },
    { test: 'pnpm test' },
    null,
  ],
  [
    {
      ...scripts({}),
      'pnpm-workspace.yaml': 'packages:\n  - a\n  -\n',
      'a/package.json': json({ scripts: { test: 'a' } }),
    },
    { test: 'pnpm --recursive --no-bail run test' },
    null,
  ],
  [
    scripts({ test: 'a', lint: 'biome lint --write', types: 'tsc --noEmit' }),
    { test: 'npm test', typecheck: 'npm run types' },
    null,
  ],
  [
    scripts({
      lint: 'npm run style',
      style: 'eslint --fix .',
      'lint:check': 'eslint .',
      check: 'tsc --strict',
    }),
    { lint: 'npm run lint:check', typecheck: 'npm run check' },
    null,
  ],
  [scripts({ test: 'a', types: 'wrangler types', check: 'tsc && npm test' }), { test: 'npm test' }, null],
  [{ ...scripts({ test: 'vitest' }), 'bun.lock': '' }, { test: 'bun run test' }, null],
  [{ 'a.test.ts': "import 'bun:test'" }, { test: 'bun test' }, null],
  [
    { ...scripts({}), 'nx.json': json({ plugins: [{ options: { targetName: 'test' } }] }) },
    { test: 'nx run-many --target=test' },
    null,
  ],
  [
    { ...scripts({}), 'turbo.json': json({ tasks: { test: {} } }) },
    { test: 'turbo run test --continue' },
    null,
  ],
  [{ 'go.mod': 'module a' }, { test: 'go test ./...', lint: 'go vet ./...' }, 'go mod download'],
  [{ 'Cargo.toml': '[workspace]\n' }, { test: 'cargo test --workspace' }, 'cargo fetch'],
  [
    { 'pyproject.toml': '[dependency-groups]\ntests = ["pytest>=8", "$(a)"]' },
    { test: expect.stringMatching(/ pytest$/) },
    'python3 -m venv .venv && .venv/bin/python -m pip install "pytest>=8" pytest',
  ],
  [{ 'shop/tests/test_cart.py': '' }, { test: expect.stringMatching(/ pytest$/) }, null],
  [{ 'src/shop/test/cart_test.py': '' }, { test: expect.stringMatching(/ pytest$/) }, null],
  [{ Makefile: 'test: all\n\t./run\n' }, { test: 'make test' }, null],
])('detects the checks and the install command of %j', async (files, commands, install) => {
  const root = tempFolder(files)
  expect((await detectChecks(root)).commands).toEqual(commands)
  expect(await installCommand(root)).toBe(install)
})

test.skipIf(process.platform === 'win32').each([
  [['system/bin/python3', 'system/bin/pytest', 'pipx/pytest'], 'python3 -m pytest'],
  [['system/bin/python3', 'system/pyvenv.cfg', 'pipx/pytest'], 'python3 -m pytest'],
  [['system/bin/python3'], 'python3 -m pytest'],
  [['system/bin/python3', 'pipx/pytest'], 'PYTHONPATH=".:$PYTHONPATH" pytest'],
])('with %j installed, the test command is %s', async (installed, command) => {
  const tools = tempFolder(Object.fromEntries(installed.map((path) => [path, ''])))
  setVariable('CI', 'true')
  setVariable('PATH', `${tools}/system/bin:${tools}/pipx`)
  expect((await detectChecks(tempFolder({ 'test_a.py': '' }))).commands.test).toBe(command)
})

test('follows a script through others, chains and a wrapper', async () => {
  const project = await openProject(
    {
      ...scripts({
        pretest: 'echo before',
        test: 'npm run unit && node --test b.test.js',
        unit: 'node wrap.js tape a.js',
      }),
      'wrap.js': `require('child_process').execSync(process.argv.slice(2).join(' '), { stdio: 'ignore' })`,
      'a.js': `require('tape')('a', (t) => t.end())`,
      'b.test.js': nodeTest(`test('b', () => {})`),
    },
    { tools: ['tape'] },
  )
  expect(project.runner.test?.script).toBe('echo before && node wrap.js tape a.js && node --test b.test.js')
  expect(statuses(await project.run())).toEqual({ 'a.js > a': 'passed', 'b.test.js > b': 'passed' })
})

test('a step that fails after the tests have passed is a load error', async () => {
  const project = await openProject(
    { 'a.test.js': nodeTest(`test('a', () => {})`) },
    { test: 'node --test && echo too little coverage && false' },
  )
  expect(await project.run()).toMatchObject({
    outcome: 'failed',
    loadErrors: [{ message: expect.stringContaining('too little coverage') }],
  })
})

const monorepo = {
  'packages/a/package.json': json({ name: 'a', version: '1.0.0', scripts: { test: 'node --test' } }),
  'packages/a/index.js': 'module.exports = 1',
  'packages/a/test.js': nodeTest(`test('works', () => assert.equal(require('.'), 2))`),
  'packages/b/package.json': json({
    name: 'b',
    version: '1.0.0',
    scripts: { test: 'tape test.js' },
    dependencies: { a: '*' },
  }),
  'packages/b/test.js': `require('tape')('works', (t) => { t.equal(require('a'), 2); t.end() })`,
  'packages/c/package.json': json({ name: 'c', version: '1.0.0', scripts: { test: 'node --test' } }),
  'packages/c/test.js': nodeTest(`test('works', () => {})`),
}
const linkA = (root: string) => symlinkSync('../packages/a', join(root, 'node_modules/a'))
const workspaces = { 'package.json': json({ private: true, workspaces: ['packages/*'] }) }

test.each([
  { manager: 'npm', files: workspaces, tools: [] },
  {
    manager: 'pnpm',
    files: { 'package.json': '{}', 'pnpm-workspace.yaml': 'packages:\n  - packages/*\n' },
    tools: ['pnpm'],
  },
  {
    manager: 'yarn',
    files: {
      ...scripts({ test: 'yarn workspaces run test' }, { private: true, workspaces: ['packages/*'] }),
      'yarn.lock': '',
    },
    tools: ['yarn'],
  },
])('$manager workspaces with different runners give one result', async ({ manager, files, tools }) => {
  const project = await openProject({ ...monorepo, ...files }, { tools: ['tape', ...tools], prepare: linkA })
  expect(project.runner.test?.command).toMatch(new RegExp(`^${manager} `))
  const id = (name: string) => `packages/${name}/test.js > works`
  expect(statuses(await project.run())).toEqual({
    [id('a')]: 'failed',
    [id('b')]: 'failed',
    [id('c')]: 'passed',
  })
  await project.edit('packages/a/index.js', 'module.exports = 2')
  const after = await project.run(changed('packages/a/index.js'))
  expect(after).toMatchObject({ outcome: 'passed', partial: true })
  expect(statuses(after)).toEqual({ [id('a')]: 'passed', [id('b')]: 'passed' })
})

test("a package whose scripts are null does not hide the others' runner", async () => {
  const { runner } = await openProject({
    ...workspaces,
    'packages/a/package.json': json({ scripts: null }),
    'packages/b/package.json': json({ scripts: { test: 'jest' } }),
  })
  expect(runner.test?.framework).toBe('jest')
})

test('everything runs when no test is seen to import the changed file', async () => {
  const files = {
    'data.json': '1',
    'a.test.js': nodeTest(`test('a', () => {})`),
    'b.test.js': nodeTest(`test('b', () => {})`),
  }
  const result = await runProject(
    files,
    {},
    { only: { testFiles: ['a.test.js'], changedFiles: ['data.json'] } },
  )
  expect(result).toMatchObject({ partial: false, tests: { length: 2 } })
})

test.each(['on', 'off'])(
  "a dependency that loads the project by a link gets the workspace's code, sandbox %s",
  async (sandbox) => {
    setVariable('COUNTERSIGN_SANDBOX', sandbox)
    const project = await openProject(
      {
        '.gitignore': 'node_modules\nlocal.json\n',
        'local.json': '2',
        'lib/index.js': 'module.exports = 1',
        'node_modules/loader/index.js': 'module.exports = (name) => require(name)',
        'a.test.js': nodeTest(
          `test('a', () => assert.equal(require('loader')('lib'), require('./local.json')))`,
        ),
      },
      { prepare: (root) => symlinkSync('../lib', join(root, 'node_modules/lib')) },
    )
    await project.edit('lib/index.js', 'module.exports = 2')
    expect(statuses(await project.run())).toEqual({ 'a.test.js > a': 'passed' })
  },
)

test('a package linked from elsewhere is in view', async () => {
  const elsewhere = tempFolder({ 'index.js': 'module.exports = 2' })
  const project = await openProject(
    { 'package.json': '{}', 'a.test.js': nodeTest(`test('a', () => assert.equal(require('linked'), 2))`) },
    {
      prepare(root) {
        mkdirSync(join(root, 'node_modules'))
        symlinkSync(elsewhere, join(root, 'node_modules/linked'))
      },
    },
  )
  expect((await project.run()).outcome).toBe('passed')
})

test.each([
  ['a declared package', 'node --test', 'left-pad/index.js', 'missing_dependencies', /left-pad.*npm install/],
  [
    "a runner that only Countersign's own PATH has",
    'vitest',
    'fs',
    'missing_dependencies',
    /vitest.*npm install/,
  ],
  ['a mistyped import', 'node --test', 'lfet-pad', 'failed', /^null$/],
  ['a mistyped file', 'node --test', './left-pad', 'failed', /^null$/],
])('%s that cannot be found', async (_, command, name, outcome, problem) => {
  const files = { ...scripts({}, { dependencies: { 'left-pad': '1' } }), 'a.test.js': `require('${name}')` }
  const result = await runProject(files, { test: command })
  expect(result.outcome).toBe(outcome)
  expect(String(result.problem)).toMatch(problem)
})

test('a missing Python module may have the name of a property that every object has', async () => {
  const project = await openProject(
    { 'requirements.txt': 'constructor>=3\n' },
    { test: `echo "No module named 'constructor'"; false` },
  )
  expect((await project.run()).problem).toMatch(/^Not installed: constructor\./)
})
