import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { edit, never, raw, run, snapshot, works, workspaceOf } from '../project/support.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'

const json = JSON.stringify
const evaluate = (cwd, code) => run(cwd, process.execPath, ['-p', code]).trim()

/** `app` uses `plugin`, an installed package that requires the project's own `@acme/core` back. */
function monorepo(own) {
  const plugin = tempFolder({
    'package/package.json': json({
      name: 'plugin',
      version: '1.0.0',
      bin: 'cli.js',
      peerDependencies: { '@acme/core': '*' },
    }),
    'package/index.js': "module.exports = require('@acme/core')",
    'package/cli.js': "#!/usr/bin/env node\nconsole.log(require('./index.js'))",
  })
  const root = tempFolder({
    '.gitignore': 'node_modules\nlocal.json\n',
    'package.json': json({ name: 'top', private: true, workspaces: ['packages/*'] }),
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/core/package.json': json({ name: '@acme/core', version: '1.0.0', bin: { core: 'cli.js' } }),
    'packages/core/index.js': "module.exports = 'old'",
    'packages/core/cli.js': "#!/usr/bin/env node\nconsole.log(require('./index.js'))",
    'packages/app/package.json': json({
      name: 'app',
      version: '1.0.0',
      dependencies: { '@acme/core': own, plugin: 'file:../../plugin.tgz' },
    }),
    'packages/app/local.json': '"config"',
  })
  run(plugin, 'tar', ['czf', join(root, 'plugin.tgz'), 'package'])
  return root
}

const managers = [
  ['npm', '1.0.0', () => ['install', '--offline', '--no-audit', '--no-fund', '--cache', tempFolder()]],
  ['yarn', '1.0.0', () => ['install', '--offline', '--cache-folder', tempFolder()]],
  ['pnpm', 'workspace:*', () => ['install', '--offline', '--store-dir', tempFolder()]],
]

test.for(managers)(
  "in a %s monorepo, every route leads to the workspace's code",
  async ([manager, own, install], { skip }) => {
    skip(!works(manager, ['--version']), 'this package manager is not installed')
    const root = monorepo(own)
    run(root, manager, install())
    const before = snapshot(root)
    const workspace = await workspaceOf(root)
    await workspace.write('packages/core/index.js', raw("module.exports = 'new'"))
    const app = join(workspace.root, 'packages/app')
    expect(evaluate(app, "[require('@acme/core'), require('plugin'), require('./local.json')].join()")).toBe(
      'new,new,config',
    )
    const PATH = [
      join(app, 'node_modules/.bin'),
      join(workspace.root, 'node_modules/.bin'),
      process.env.PATH,
    ].join(':')
    expect(run(app, 'sh', ['-c', 'core && plugin'], { env: { PATH } })).toBe('new\nnew\n')
    expect(snapshot(root)).toEqual(before)
  },
)

test('dependencies are linked by entry, so new files land in the workspace', async () => {
  const root = tempFolder({
    'node_modules/p/index.js': '',
    'node_modules/@s/q/index.js': '',
    'node_modules/.cache/old': '',
    'a/node_modules/r/index.js': '',
  })
  const before = snapshot(root)
  const workspace = await workspaceOf(root)
  writeFiles(workspace.root, {
    'node_modules/.cache/new': '',
    'node_modules/@s/new/x': '',
    'a/node_modules/.vite/x': '',
  })
  expect(workspace.linkedFolders.toSorted()).toEqual(['a/node_modules', 'node_modules'])
  for (const path of ['node_modules/p', 'node_modules/@s/q', 'a/node_modules/r']) {
    expect(fs.realpathSync(join(workspace.root, path))).toBe(join(root, path))
  }
  await workspace.setEdits([])
  expect(fs.existsSync(join(workspace.root, 'node_modules/.cache'))).toBe(false)
  expect(snapshot(root)).toEqual(before)
})

test('a package that leads back only through a nested dependency is copied too', async () => {
  const root = tempFolder({
    'core/index.js': "module.exports = 'old'",
    'node_modules/outer/package.json': json({ dependencies: { inner: '*' } }),
    'node_modules/outer/index.js': "module.exports = require('inner')",
    'node_modules/outer/node_modules/inner/package.json': json({ dependencies: { core: '*' } }),
    'node_modules/outer/node_modules/inner/index.js': "module.exports = require('core')",
  })
  fs.symlinkSync('../core', join(root, 'node_modules/core'))
  const workspace = await workspaceOf(root)
  await workspace.write('core/index.js', raw("module.exports = 'new'"))
  expect(evaluate(workspace.root, "require('outer')")).toBe('new')
})

test('one package of a monorepo finds what is installed above it', async () => {
  const top = tempFolder({
    'node_modules/@s/hoisted/index.js': "module.exports = 'hoisted'",
    'node_modules/both/index.js': "module.exports = 'far'",
    'app/node_modules/both/index.js': "module.exports = 'near'",
    'app/package.json': '{}',
    'app/index.js': "module.exports = 'old'",
  })
  fs.symlinkSync('../app', join(top, 'node_modules/app'))
  const workspace = await workspaceOf(join(top, 'app'))
  await workspace.write('index.js', raw("module.exports = 'new'"))
  expect(evaluate(workspace.root, "['@s/hoisted', 'both', 'app'].map((name) => require(name)).join()")).toBe(
    'hoisted,near,new',
  )
})

test("a virtualenv runs the workspace's code, with no stale bytecode", async ({ skip }) => {
  skip(!works('python3', ['-c', 'import venv']), 'Python is not installed')
  const root = tempFolder({ 'src/shop.py': 'PRICE = 0\n' })
  run(root, 'python3', ['-m', 'venv', '--without-pip', '.venv'])
  const packages = run(root, '.venv/bin/python', [
    '-c',
    'import site; print(site.getsitepackages()[0])',
  ]).trim()
  writeFiles(packages, { '__editable__.shop.pth': `${root}/src\n` })
  fs.writeFileSync(
    join(root, '.venv/bin/price'),
    `#!${root}/.venv/bin/python\nimport shop\nprint(shop.PRICE)\n`,
    { mode: 0o755 },
  )
  const before = snapshot(root)
  const workspace = await workspaceOf(root, join(tempFolder(), 'Application Support'))
  for (const price of [1, 2, 3]) {
    await workspace.write('src/shop.py', raw(`PRICE = ${price}\n`))
    expect(run(workspace.root, '.venv/bin/price', [], { env: { PATH: process.env.PATH } })).toBe(`${price}\n`)
  }
  expect(snapshot(root)).toEqual(before)
})

test.for([
  ['src/shop', 'shop', null],
  ['python/acme/shop', 'acme/shop', 'file://ROOT'],
])(
  'a copy of %s that was installed into the virtualenv gives way to the source',
  async ([source, installed, url], { skip }) => {
    skip(!works('python3', ['-c', 'import venv']), 'Python is not installed')
    const root = tempFolder({ [`${source}/__init__.py`]: 'PRICE = 0\n' })
    run(root, 'python3', ['-m', 'venv', '--without-pip', '.venv'])
    writeFiles(fs.globSync(`${root}/.venv/lib/*/site-packages`)[0], {
      [`${installed}/__init__.py`]: 'PRICE = 0\n',
      [`${installed}/_version.py`]: '',
      'acme/other/__init__.py': '',
      'store-1.dist-info/RECORD': `${installed}/__init__.py,,\n${installed}/_version.py,,\n`,
      'store-1.dist-info/direct_url.json': json({ url: url?.replace('ROOT', root), dir_info: {} }),
    })
    const workspace = await workspaceOf(root)
    await workspace.setEdits([edit(`${source}/added.py`, null, 'PRICE = 1\n')])
    const name = installed.replace('/', '.')
    const code = `import acme.other, ${name}._version; from ${name}.added import PRICE; print(PRICE)`
    expect(run(workspace.root, '.venv/bin/python', ['-B', '-c', code])).toBe('1\n')
  },
)

test("cargo's output survives between checks and is never stale", async ({ skip }) => {
  skip(!works('cargo', ['--version']), 'cargo is not installed')
  const main = (value) => `fn main() { print!("${value}"); }\n`
  const root = tempFolder({
    'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/main.rs': main(1),
  })
  const workspace = await workspaceOf(root)
  const output = () => run(workspace.root, 'cargo', ['run', '--quiet', '--offline'])
  await workspace.setEdits([edit('src/main.rs', main(1), main(2))])
  expect(output()).toBe('2')
  await workspace.sync(never)
  expect(fs.existsSync(join(workspace.root, 'target/debug'))).toBe(true)
  expect(output()).toBe('1')
  expect(fs.existsSync(join(root, 'target'))).toBe(false)
})
