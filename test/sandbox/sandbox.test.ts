import { once } from 'node:events'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { machineRules } from '../../src-main/sandbox/profiles/access.ts'
import { sandboxStatus } from '../../src-main/sandbox/sandbox.ts'
import { makeScratchHome } from '../../src-main/sandbox/scratch-home.ts'
import { nodeTest, openProject, runProject, setVariable, statuses } from '../runners/project.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'

const { kind, problem } = await sandboxStatus()

async function serve(where: number | string = 0) {
  const server = createServer((socket) => socket.on('error', () => {}).end('pong'))
  await once(
    typeof where === 'string' ? server.listen(where) : server.listen(where, '127.0.0.1'),
    'listening',
  )
  onTestFinished(() => void server.close())
  return { server, port: (server.address() as { port: number }).port }
}

async function closedPort() {
  const { server, port } = await serve()
  await once(server.close(), 'close')
  return port
}

const ping = `const ping = async (...to) => String(await require('events').once(require('net').connect(...to), 'data'))\n`
const pinging = (port: number) => ({
  'a.test.js': nodeTest(
    `${ping}test('db', async () => assert.equal(await ping(${port}, '127.0.0.1'), 'pong'))`,
  ),
})

describe('the sandbox', () => {
  test('allows writes only in the workspace, its temp folder and what the caller adds', async ({ skip }) => {
    skip(kind === 'none', problem ?? '')
    const [outside, added] = [tempFolder(), tempFolder()]
    const script =
      'for folder in . "$TMPDIR" "$ADDED" "$OUTSIDE" "$PROJECT" node_modules/dep; do touch "$folder/new"; done'
    const project = await openProject(
      { 'node_modules/dep/index.js': '' },
      { test: `${script}; ls "$TMPDIR"` },
    )
    const before = readTree(project.root)
    const result = await project.run({
      env: { ADDED: added, OUTSIDE: outside, PROJECT: project.root },
      writable: [added],
    })
    expect(result).toMatchObject({ sandbox: kind, output: expect.stringMatching(/\n[^:\n]*\bnew\b.*\n$/) })
    expect([project.workspace.root, added, outside].map((folder) => existsSync(join(folder, 'new')))).toEqual(
      [true, true, false],
    )
    expect(readTree(project.root)).toEqual(before)
  })

  test('keeps a link to a hidden place from dangling, and shows nothing of what is there', async ({
    skip,
  }) => {
    skip(kind === 'none', problem ?? '')
    const outside = tempFolder({ key: '<key>', 'keys/other': '<other>' })
    const prepare = (root: string) => {
      for (const name of ['key', 'keys']) symlinkSync(join(outside, name), join(root, name))
    }
    const project = await openProject(
      {},
      { test: 'cat key keys/other; test -e key && test -d keys', prepare },
    )
    expect(await project.run()).toMatchObject({ exitCode: 0, output: expect.not.stringContaining('<') })
  })

  test("hides Countersign's store and the user's home, but not toolchains and the paths in the settings", async ({
    skip,
  }) => {
    skip(kind === 'none', problem ?? '')
    const hidden = [
      '.ssh/key',
      '.npmrc',
      '.config/gh/hosts.yml',
      '.cargo/credentials.toml',
      '.some-new-tool/token',
      'Documents/tax.txt',
      'notes.txt',
      'work/plans.txt',
      'go/src/other/main.go',
    ]
    const shown = [
      '.nvm/alias/default',
      '.cargo/registry/index',
      'go/pkg/mod/x',
      'work/bin/tool',
      'jdk/lib/x',
      'data/set',
    ]
    const userHome = tempFolder(Object.fromEntries([...hidden, ...shown].map((file) => [file, `<${file}>`])))
    mkdirSync(join(userHome, '.cargo/bin'))
    setVariable('HOME', userHome)
    setVariable(
      'PATH',
      [process.env.PATH, ...['.cargo', 'work', 'go', 'jdk'].map((name) => `${userHome}/${name}/bin`)].join(
        ':',
      ),
    )
    setVariable('GOPATH', undefined)
    const project = await openProject(
      {},
      { readablePaths: ['~/data'], test: `cd; cat "$STORE" ${[...hidden, ...shown].join(' ')}` },
    )
    writeFiles(project.home, { 'store.db': '<store>' })
    const { output } = await project.run({ env: { STORE: join(project.home, 'store.db') } })
    expect(output.match(/<.*?>/g)).toEqual(shown.map((file) => `<${file}>`))
  })

  test('has a loopback of its own, and no way to the ports and sockets of this computer', async ({
    skip,
  }) => {
    skip(kind !== 'bubblewrap', 'only bubblewrap has a loopback of its own')
    const userHome = tempFolder({ 'code/readme': '' })
    setVariable('HOME', userHome)
    const socket = join(userHome, 'code/mock.sock')
    const [{ port }] = await Promise.all([serve(), serve(socket)])
    const project = await openProject(
      {
        'a.test.js': nodeTest(`${ping}
        test('own server', async () => {
          const server = require('net').createServer((socket) => socket.end('pong')).listen(0).unref()
          assert.equal(await ping(server.address().port), 'pong')
        })
        test('port', () => assert.rejects(ping(${port}, '127.0.0.1')))
        test('socket', () => assert.rejects(ping(${JSON.stringify(socket)})))`),
      },
      { readablePaths: ['~/code'] },
    )
    expect(await project.run()).toMatchObject({ outcome: 'passed', tests: { length: 3 } })
  })

  test('says why when it cannot start', async ({ skip }) => {
    skip(process.platform !== 'linux', 'this is about bubblewrap')
    setVariable('PATH', tempFolder())
    vi.resetModules()
    const fresh = await import('../../src-main/sandbox/sandbox.ts')
    expect(await fresh.sandboxStatus()).toEqual({
      kind: 'none',
      missing: true,
      problem: expect.stringContaining('Install bubblewrap'),
    })
  })
})

describe('a check is stopped at its limit', () => {
  const hold = `node -e "const held = Buffer.alloc(150e6, 1); setTimeout(() => held.length, 60000)"`
  const write = (file: string) => `head -c 30000000 /dev/urandom > ${file}; sleep 60`
  test.each([
    ['of memory', { memoryLimitMb: 100 }, hold, '100 MB of memory'],
    ['of processes', { processLimit: 10 }, 'for i in $(seq 15); do sleep 60 & done; wait', '10 processes'],
    ['of disk', { diskLimitMb: 20 }, write('big'), '20 MB of files'],
    ['of disk, in its temp folder', { diskLimitMb: 20 }, write('"$TMPDIR/big"'), '20 MB of files'],
    ...(kind === 'bubblewrap'
      ? [['of disk, where writes vanish', { diskLimitMb: 20 }, write('/tmp/big'), '20 MB of files']]
      : []),
  ])('%s', async (_name, limit, command, problem) => {
    expect(await runProject({}, { test: command, ...limit })).toMatchObject({
      outcome: 'timed_out',
      problem: expect.stringContaining(problem),
    })
  })

  test('and not below it', async () => {
    const limits = { memoryLimitMb: 100, processLimit: 10, diskLimitMb: 20 }
    expect((await runProject({}, { test: 'sleep 1', ...limits })).outcome).toBe('passed')
  })
})

describe('the environment', () => {
  test('holds only what toolchains need and the settings name', async () => {
    const unwanted = [
      'COUNTERSIGN_API_KEY',
      'OPENAI_API_KEY',
      'npm_config_prefix',
      'NODE_TEST_CONTEXT',
      'ELECTRON_RUN_AS_NODE',
    ]
    for (const name of unwanted) setVariable(name, 'leaked')
    setVariable('DB_USER', 'ada')
    const project = await openProject(
      {
        '.env.test':
          '\uFEFFDB_NAME="shop test"\r\n# note\r\nDB_USER=nobody\r\nNODE_OPTIONS=--no-warnings\r\n',
      },
      { test: 'env', envFiles: ['.env.test'], envVariables: ['DB_USER', 'COUNTERSIGN_API_KEY'] },
    )
    const { output } = await project.run({ env: { NODE_OPTIONS: '--trace-exit' } })
    expect(output).not.toContain('leaked')
    expect(output.split('\n')).toEqual(
      expect.arrayContaining(['DB_NAME=shop test', 'DB_USER=ada', 'CI=true']),
    )
    expect(output).toMatch(/^NODE_OPTIONS=--no-warnings.* --trace-exit /m)
  })

  test('is not ready without its env file', async () => {
    const project = await openProject({}, { test: 'true', envFiles: ['.env.test'] })
    expect(await project.run()).toMatchObject({
      outcome: 'environment_not_ready',
      problem: expect.stringContaining('.env.test'),
    })
  })
})

describe('services', () => {
  test('an opened port is reached, and makes runs serial', async () => {
    const { port } = await serve()
    const project = await openProject(pinging(port), {
      ports: [port],
      test: 'mkdir busy && node --test && rmdir busy',
    })
    expect(project.runner.serial).toBe(true)
    const results = await Promise.all([project.run(), project.run()])
    expect(results.map(statuses)).toEqual([{ 'a.test.js > db': 'passed' }, { 'a.test.js > db': 'passed' }])
  })

  test('allowing the network shares this computer’s', async () => {
    const project = await openProject(pinging((await serve()).port), { allowNetwork: true })
    expect((await project.run()).outcome).toBe('passed')
  })

  test.each([true, false])(
    'a sealed run reaches no port, whatever is allowed (network: %s)',
    async (allowNetwork) => {
      const { port } = await serve()
      const project = await openProject(pinging(port), { ports: [port], allowNetwork })
      expect(statuses(await project.run({ sealed: true }))).toEqual({ 'a.test.js > db': 'failed' })
    },
  )

  test.each([true, false])('a service that is down is "not ready" (port opened: %s)', async (opened) => {
    const port = await closedPort()
    const project = await openProject(pinging(port), { ports: opened ? [port] : [] })
    expect(await project.run()).toMatchObject({
      outcome: 'environment_not_ready',
      problem: expect.stringContaining(String(port)),
    })
  })

  test('a refused fetch is "not ready" too, though its cause is nested', async () => {
    const body = `test('a', () => fetch('http://localhost:${await closedPort()}'))`
    expect((await runProject({ 'a.test.js': nodeTest(body) })).outcome).toBe('environment_not_ready')
  })

  test('a wrong assertion about a refused connection is a failing test', async () => {
    const body = `${ping}test('a', () => assert.rejects(ping(${await closedPort()}, '127.0.0.1'), { message: 'friendly' }))`
    const result = await runProject({ 'a.test.js': nodeTest(body) })
    expect(result).toMatchObject({
      outcome: 'failed',
      tests: [{ message: expect.stringContaining('ECONNREFUSED') }],
    })
  })

  test.each([
    ['passes', 'true', 'true', 'passed', 'up\ntest\ndown\n'],
    ['fails', 'true', 'false', 'failed', 'up\ntest\ndown\n'],
    ['is cancelled', 'true', 'echo stop me; sleep 100', 'cancelled', 'up\ntest\ndown\n'],
    ['cannot be set up', 'false', 'true', 'environment_not_ready', 'up\ndown\n'],
  ])('tear-down runs when a check %s', async (_, setUp, command, outcome, log) => {
    const steps = {
      setUp: `echo up >> log; ${setUp}`,
      test: `echo test >> log; ${command}`,
      tearDown: 'echo down >> log',
    }
    const project = await openProject({}, steps)
    const cancel = new AbortController()
    expect((await project.run({ signal: cancel.signal, onOutput: () => cancel.abort() })).outcome).toBe(
      outcome,
    )
    expect(readFileSync(join(project.workspace.root, 'log'), 'utf8')).toBe(log)
  })
})

describe('a tool on PATH that lives in a hidden folder', () => {
  function install(makeLauncher: (launcher: string, tool: string) => void) {
    const home = tempFolder({ '.acme/1.0/acme': '#!/bin/sh\necho works\n', '.local/bin/.keep': '' })
    const tool = join(home, '.acme/1.0/acme')
    chmodSync(tool, 0o755)
    makeLauncher(join(home, '.local/bin/acme'), tool)
    setVariable('HOME', home)
    setVariable('PATH', `${home}/.local/bin:${process.env.PATH}`)
    return runProject({}, { test: 'acme' })
  }

  test('is shown when a link leads to it', async () => {
    expect(await install((launcher, tool) => symlinkSync(tool, launcher))).toMatchObject({
      output: 'works\n',
    })
  })

  test('is named when a script does', async ({ skip }) => {
    skip(kind === 'none', problem ?? '')
    const write = (launcher: string, tool: string) =>
      writeFileSync(launcher, `#!/bin/sh\nexec ${tool}\n`, { mode: 0o755 })
    expect(await install(write)).toMatchObject({
      outcome: 'environment_not_ready',
      problem: expect.stringMatching(/^The sandbox hides .*\.acme\/1\.0\/acme,/),
    })
  })
})

test('a scratch home holds what is shown of the real one, and nothing else', async () => {
  const home = tempFolder({ '.cargo/bin/cargo': 'tool', '.cargo/credentials': 'secret', '.npmrc': 'secret' })
  setVariable('HOME', home)
  const rules = await machineRules(tempFolder(), {}, [{ home: ['.cargo/bin'] }])
  const scratch = await makeScratchHome(join(tempFolder(), 'home'), rules)
  expect([readdirSync(scratch), readdirSync(join(scratch, '.cargo'))]).toEqual([['.cargo'], ['bin']])
  expect(readFileSync(join(scratch, '.cargo/bin/cargo'), 'utf8')).toBe('tool')
})
