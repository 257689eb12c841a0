import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { limits } from '../../src-main/core/limits.ts'
import { runInPty, shellArgv } from '../../src-main/sandbox/pty.ts'
import { runInFolder } from '../../src-main/sandbox/terminal.ts'
import { nodeTest, openProject, runProject, setVariable, signal } from '../runners/project.ts'
import { tempFolder } from '../support/folders.ts'

const isRunning = (mark: string) => execFileSync('ps', ['axww', '-o', 'command']).includes(mark)
const hasEnded = (mark: string) => expect.poll(() => isRunning(mark), { timeout: 30_000 }).toBe(false)

/** Starts a child that ignores SIGTERM, leaves the process group and holds stdout. */
const orphan = (mark: string) => `require('child_process')
  .spawn(process.execPath, ['-e', 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 200_000)', '${mark}'], { detached: true, stdio: 'inherit' })
  .unref()
console.log('started')\n`

describe.each(['on', 'off'])('with the sandbox %s', (sandbox) => {
  async function open(rest: string) {
    setVariable('COUNTERSIGN_SANDBOX', sandbox)
    const mark = randomUUID()
    return { mark, ...(await openProject({ 'main.js': orphan(mark) + rest }, { test: 'node main.js' })) }
  }
  const hang = `process.on('SIGTERM', () => {}); setTimeout(() => {}, 200_000)`

  test('a check ends when its command does, and its orphans with it', async () => {
    const { run, mark } = await open('')
    expect(await run()).toMatchObject({ outcome: 'passed', output: 'started\n' })
    await hasEnded(mark)
  })

  test('cancelling ends the whole tree', async () => {
    const { run, mark } = await open(hang)
    const cancel = new AbortController()
    let ranBefore = false
    const onOutput = () => {
      ranBefore ||= isRunning(mark)
      cancel.abort()
    }
    expect(await run({ signal: cancel.signal, onOutput })).toMatchObject({
      outcome: 'cancelled',
      exitCode: null,
    })
    expect(ranBefore).toBe(true)
    await hasEnded(mark)
  })

  test('a started program talks over pipes, and kill ends its tree', async () => {
    const { runner, workspace, mark } = await open('process.stdin.pipe(process.stdout)')
    const started = await runner.start('node main.js', workspace, { signal })
    await once(started.stdout, 'data')
    started.stdin.write('ping')
    expect(String(await once(started.stdout, 'data'))).toBe('ping')
    started.kill()
    await started.exited
    await hasEnded(mark)
  })
})

test('a check that hangs is stopped at its time limit', async () => {
  const project = await openProject(
    { 'a.test.js': nodeTest(`test('a', () => { for (;;); })`) },
    { timeLimitSeconds: 1 },
  )
  expect(await project.run()).toMatchObject({
    outcome: 'timed_out',
    problem: expect.stringContaining('after 1 s'),
  })
})

test('a question is shown and never answered', async () => {
  const project = await openProject(
    {},
    { test: `printf 'Reset the database? [Y/n] '; read answer; echo went on` },
  )
  expect(await project.run()).toMatchObject({
    outcome: 'timed_out',
    problem: expect.stringContaining('asked "Reset the database? [Y/n]"'),
    output: 'Reset the database? [Y/n] ',
  })
})

test('of a flood of output, the start and the end are kept', async () => {
  const flood = `echo first; yes ${'x'.repeat(999)} | head -n 20000; echo last`
  let shown = ''
  const { output } = await runProject({}, { test: flood }, { onOutput: (data) => (shown += data) })
  expect(output).toMatch(/^first\n[x\n]+… [\d,]+ characters left out …\n[x\n]+last\n$/)
  expect(output.length).toBeLessThanOrEqual(limits.keptOutputBytes + 100)
  expect(shown.length).toBeLessThan(20_000_000)
  expect(shown.slice(-20)).toMatch(/x\r\nlast\r\n$/)
})

test('the end of a flood is shown while the check is still running', async () => {
  const flood = `yes ${'x'.repeat(999)} | head -n 2000; echo over; sleep 600`
  const seen = new AbortController()
  let shown = ''
  const onOutput = (data) => (shown += data).endsWith('over\r\n') && seen.abort()
  const project = await openProject({}, { test: flood })
  expect(await project.run({ onOutput, signal: seen.signal })).toMatchObject({ outcome: 'cancelled' })
})

test('a check that prints without end is stopped', async () => {
  const usual = limits.outputBytes
  Object.assign(limits, { outputBytes: 2 ** 20 })
  const result = await runProject({}, { test: 'yes' }).finally(() =>
    Object.assign(limits, { outputBytes: usual }),
  )
  expect(result).toMatchObject({ outcome: 'timed_out', problem: expect.stringContaining('printing 1 MB') })
})

test("the user's own command runs on a terminal in their folder, without Countersign's key", async () => {
  setVariable('COUNTERSIGN_API_KEY', 'model-key')
  setVariable('REGISTRY_LOGIN', 'theirs')
  const folder = tempFolder()
  const command = 'test -t 1 && echo "$REGISTRY_LOGIN$COUNTERSIGN_API_KEY" | tee made; exit 4'
  expect(await runInFolder(command, folder, { signal })).toEqual({ exitCode: 4, output: 'theirs\n' })
  expect(readFileSync(join(folder, 'made'), 'utf8')).toBe('theirs\n')
})

test("an app started from a launcher gets the login shell's PATH", async () => {
  const shell = join(
    tempFolder({ shell: '#!/bin/sh\necho Welcome back\nPATH=/opt/tools/bin:$PATH\neval "$4"\n' }),
    'shell',
  )
  chmodSync(shell, 0o755)
  const launcher = {
    SHELL: shell,
    PATH: '/usr/bin:/bin:/app/node_modules/.bin:.',
    TERM: undefined,
    CI: undefined,
  }
  for (const [name, value] of Object.entries(launcher)) setVariable(name, value)
  vi.resetModules()
  const { userPath } = await import('../../src-main/sandbox/environment.ts')
  expect(await userPath()).toBe('/opt/tools/bin:/usr/bin:/bin')
})

test('on pipes, a command has no terminal, and still gives its output and exit code', async () => {
  let output = ''
  const program = {
    argv: shellArgv('(test -t 1 || echo a; echo b >&2; exit 3) 2>&1'),
    cwd: tempFolder(),
    env: {},
  }
  const onData = (data: string) => void (output += data)
  expect(await runInPty(program, { signal, timeLimitMs: 60_000, pipes: true, onData })).toEqual({
    exitCode: 3,
    stop: null,
  })
  expect(output).toBe('a\r\nb\r\n')
})
