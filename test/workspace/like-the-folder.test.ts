// Each project's tests pass in its folder. They must pass in its copy too, with the sandbox and without.
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { scratchViews } from '../../src-main/sandbox/profiles/bubblewrap.ts'
import { sandboxStatus } from '../../src-main/sandbox/sandbox.ts'
import { projectMasker } from '../../src-main/workstation/projects/secrets.ts'
import { commit, edit, git, never, repository, snapshot, workspaceOf } from '../project/support.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'

const suite = (cases: Record<string, string>) => ({
  'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
  'a.test.js': `const { equal, match, ok } = require('node:assert'), fs = require('node:fs'), { test } = require('node:test')
const sh = (command) => require('node:child_process').execSync(command, { encoding: 'utf8' }).trim()
${Object.entries(cases)
  .map(([name, body]) => `test('${name}', async () => { ${body} })`)
  .join('\n')}`,
})

const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]))

async function copyOf(root: string, home = tempFolder()) {
  const workspace = await workspaceOf(root, home)
  const runner = await createCheckRunner({ root, home, settings: await detectChecks(root) })
  async function failures() {
    const { tests, output } = await runner.run('test', workspace, { signal: never })
    expect(tests.length, output).toBeGreaterThan(0)
    return tests.filter(({ status }) => status !== 'passed').map(({ name, message }) => `${name}: ${message}`)
  }
  return { workspace, failures }
}

const usesGit = {
  log: "equal(sh('git log -1 --format=%s'), 'First')",
  status: "equal(sh('git diff --quiet HEAD && git status --porcelain'), '')",
  describe: "equal(sh('git describe --tags --dirty'), 'v1')",
  commit:
    "equal(sh('git commit -q --allow-empty -m Second && git tag v2 && git log -1 --format=%an'), 'Ada')",
  elsewhere:
    "equal(sh('cd $TMPDIR && git init -q r && cd r && git commit -q --allow-empty -m A && git log --format=%ae'), 'ada@example.com')",
}

afterEach(() => void vi.unstubAllEnvs())

describe.each(['on', 'off'])('with the sandbox %s', (sandbox) => {
  function asAda() {
    vi.stubEnv('COUNTERSIGN_SANDBOX', sandbox)
    vi.stubEnv('HOME', tempFolder({ '.gitconfig': '[user]\nname = Ada\nemail = ada@example.com\n' }))
  }

  test.each(['a repository', 'a worktree'])(
    'git works in %s, and writes nothing to the real one',
    async (kind) => {
      asAda()
      const main = repository({
        gone: '',
        kept: '',
        ...suite({ ...usesGit, exists: "ok(fs.existsSync('.git'))" }),
      })
      git(main, 'tag', 'v1')
      const root = kind === 'a worktree' ? join(tempFolder(), 'tree') : main
      if (root !== main) git(main, 'worktree', 'add', '-q', root)
      const before = snapshot(main)
      const { workspace, failures } = await copyOf(root)
      expect(await failures()).toEqual([])
      await workspace.setEdits([
        edit('new/é "x"', null, '\0\xff'),
        edit('gone', '', null),
        edit('kept', '', 'K'),
      ])
      expect(await failures()).toEqual([])
      await workspace.setEdits([])
      expect(git(workspace.root, 'log', '--format=%s%d')).toMatch(/^First[^\n]*v1[^\n]*\n$/)
      expect(snapshot(main)).toEqual(before)
    },
  )

  test('one package of a repository finds git, its neighbours and submodules', async () => {
    asAda()
    const top = repository({
      '.gitignore': 'node_modules\n',
      'packages/common/x.js': "module.exports = require('../web/y.js') + require('hoisted')",
      'packages/web/y.js': "module.exports = 'old'",
      'node_modules/hoisted/index.js': "module.exports = '!'",
      ...under(
        'packages/web',
        suite({
          ...usesGit,
          neighbour: "equal(require('../common/x.js'), 'old!')",
          submodule: "equal(sh('git -C ../../vendor/lib log --format=%s'), 'First')",
        }),
      ),
    })
    git(
      top,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      '-q',
      repository({ a: 'a' }),
      'vendor/lib',
    )
    commit(top, 'First')
    git(top, 'tag', 'v1')
    const before = snapshot(top)
    const { workspace, failures } = await copyOf(join(top, 'packages/web'))
    expect(await workspace.list()).toEqual(['a.test.js', 'package.json', 'y.js'])
    expect(await failures()).toEqual([])
    await workspace.setEdits([edit('y.js', '', "module.exports = 'new'")])
    expect(await failures()).toEqual([expect.stringMatching(/^neighbour: [^]*new!/)])
    expect(snapshot(top)).toEqual(before)
  })

  test("Express sends a file although Countersign's data is under a dot folder", async () => {
    asAda()
    const root = tempFolder({
      'page.txt': 'hello',
      ...suite({
        sends: `const server = require('express')().get('/', (_, reply) => reply.sendFile(__dirname + '/page.txt')).listen(0, '127.0.0.1')
          await require('node:events').once(server, 'listening')
          const { status } = await fetch('http://127.0.0.1:' + server.address().port).finally(() => server.close())
          equal(status, 200)`,
      }),
    })
    mkdirSync(join(root, 'node_modules'))
    symlinkSync(resolve('node_modules/express'), join(root, 'node_modules/express'))
    const { workspace, failures } = await copyOf(root, join(tempFolder(), '.local/share/countersign'))
    onTestFinished(() => rmSync(join(workspace.top, '../../..'), { recursive: true }))
    expect(await failures()).toEqual([])
  })
})

test('a write inside an installed package works, and never reaches the folder', async ({ skip }) => {
  const root = tempFolder({
    'node_modules/tool/index.js': '',
    ...suite({ writes: "fs.writeFileSync('node_modules/tool/state', '')" }),
  })
  const [view] = await scratchViews([root])
  skip(
    (await sandboxStatus()).kind !== 'bubblewrap' || !view?.discardsWrites,
    'bubblewrap has no overlays here',
  )
  const before = snapshot(root)
  expect(await (await copyOf(root)).failures()).toEqual([])
  expect(snapshot(root)).toEqual(before)
})

test('the secrets at the top of a monorepo, which its copy holds, are masked', async () => {
  const top = repository({ '.env': 'DB_PASSWORD=plum-orchard-4471\n', 'web/a.js': '' })
  const root = join(top, 'web')
  const masker = await projectMasker(tempFolder(), root, await detectChecks(root))
  expect(await masker.mask('saw plum-orchard-4471')).toMatch(/^saw __SECRET_\w+$/)
})

test('files are those that git tracks, whatever .gitignore says', async () => {
  const tracked = { 'lib/a.js': '', 'coverage/b.js': '', 'test/x.log': '' }
  const library = repository({ 'c.log': '' })
  const root = repository({ ...tracked, 'lib/skipped.js': '', 'test/node_modules/p/i.js': '' })
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library, 'lib/sub')
  writeFiles(root, { '.gitignore': 'lib\ncoverage\n*.log\n', '.ignore': 'skipped.js\n', 'lib/built.js': '' })
  const workspace = await workspaceOf(root)
  expect(await workspace.list()).toEqual(
    ['.gitignore', '.gitmodules', '.ignore', 'lib/sub/c.log', ...Object.keys(tracked)].sort(),
  )
  expect(existsSync(join(workspace.root, 'coverage/b.js'))).toBe(true)
  expect(snapshot(join(workspace.root, 'test/node_modules'))).toEqual({ p: 'folder', 'p/i.js': '644 ' })
  const hash = await workspace.treeHash()
  writeFiles(root, { 'test/x.log': 'changed' })
  await workspace.sync(never)
  expect(await workspace.treeHash()).not.toBe(hash)
})
