import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hookedAgents } from '../../src-main/workstation/agents/stop-hook-formats.ts'
import { readTree, writeFiles } from '../support/folders.ts'
import { breakWhole, fixAdd } from '../support/maths-project.ts'
import { runCommand } from '../support/processes.ts'
import { git, openTestService, repository } from '../support/service.ts'
import { sums, sumsWith } from './fake.ts'

async function setUp(files = {}) {
  const opened = await openTestService()
  const path = repository({ ...sums, ...files })
  await opened.call('project.trust', { path, trusted: true })
  return {
    ...opened,
    path,
    install: (name: string) => opened.call('hook.install', { path, name, command: 'echo ran' }),
    remove: (name: string) => opened.call('hook.remove', { path, name }),
  }
}

test('a stop hook is added once, is no work to prove, and leaves no trace when it is removed', async () => {
  const { path, install, remove } = await setUp()
  const before = readTree(path)
  for (const name of [...hookedAgents, 'cursor']) await install(name)
  expect(git(path, 'status', '--porcelain')).toBe('')
  const cursor = JSON.parse(readFileSync(join(path, '.cursor/hooks.json'), 'utf8'))
  expect(cursor).toEqual({ version: 1, hooks: { stop: [{ command: expect.any(String), timeout: 900 }] } })
  const output = (cwd: string) => execFileSync('sh', ['-c', cursor.hooks.stop[0].command], { cwd }).toString()
  expect([output(path), output(repository(sums))]).toEqual(['ran\n', ''])

  for (const name of hookedAgents) await remove(name)
  const lasting = (tree) => ({ ...tree, '.git/index': '' })
  expect(lasting(readTree(path))).toEqual(lasting(before))
})

test("the user's own settings stay as they wrote them", async () => {
  const file = '.gemini/settings.json'
  const own =
    '\uFEFF{\r\n\t// Mine\r\n\t"hooks": { "AfterAgent": [{ "hooks": [{ "command": "say done" }] }] },\r\n\t"theme": "dark"\r\n}'
  const { path, install, remove, call } = await setUp({ [file]: own, '.codex/hooks.json': '{\n"hooks": [}' })
  const text = () => readFileSync(join(path, file), 'utf8')
  await install('gemini')
  expect(text()).toMatch(/^\uFEFF[^]*\/\/ Mine[^]*say done[^]*countersign[^]*900000[^]*"dark"/)
  expect(await call('hook.stop', { path, agent: 'gemini', session: 'a' })).toEqual({
    instruction: '',
    message: '',
  })
  await remove('gemini')
  expect(text()).toBe(own)

  await install('gemini')
  writeFiles(path, { [file]: text().replace('dark', 'light') })
  await remove('gemini')
  expect(text()).toMatch(/\/\/ Mine[^]*say done[^]*"light"/)
  expect(text()).not.toContain('countersign')
  await expect(install('codex')).rejects.toThrow(/hooks.json is not valid JSON .* on line 2/)
})

test('work goes back three times at most, and never twice as it is', async () => {
  const { path, call, events } = await setUp()
  const { settings } = await call('project.checks', { path })
  await call('project.setChecks', { path, settings: { ...settings, commands: { test: 'node --test' } } })
  const stop = (source: string, session = 'a') => {
    writeFiles(path, { 'maths.js': source })
    return call('hook.stop', { path, agent: 'claude', session })
  }
  const silence = { instruction: '', message: '' }
  expect(await stop(sums['maths.js'])).toEqual(silence)
  expect(await events({ action: 'check.ran' })).toEqual([])

  const untested = (n: number) => `${sumsWith(fixAdd)}export function unused() {\n  return ${n}\n}\n`
  for (const n of [1, 2, 3])
    expect((await stop(untested(n))).instruction).toMatch(/No passing test runs[^]*maths.js:\d/)
  const givenUp = { instruction: '', message: expect.stringContaining('still finds fault') }
  expect(await stop(untested(4))).toEqual(givenUp)
  expect(await call('change.list', {})).toMatchObject([
    {
      revision: 4,
      author: { engine: 'agent', name: 'Claude Code' },
      decision: { mode: 'approval_required' },
    },
  ])
  expect(await stop(untested(4))).toEqual(silence)

  expect((await stop(sumsWith(breakWhole))).instruction).toMatch(/fail now[^]*truncates[^]*3 !== 2/)
  expect(await stop(sumsWith(breakWhole))).toEqual(givenUp)
  expect(await stop(sumsWith(fixAdd))).toEqual({
    instruction: '',
    message: expect.stringContaining('is proven'),
  })
  expect(await stop(sumsWith(fixAdd), 'b')).toEqual(silence)
})

test("Cursor's hook answers as its docs ask, and an error does not hold an agent", async () => {
  const { path, home } = await setUp()
  writeFiles(path, { 'maths.js': sumsWith(breakWhole) })
  const hook = (agent: string, input: string) =>
    runCommand(['hooks', 'run', agent], { COUNTERSIGN_HOME: home }, { cwd: path, input })
  const event = (status: string) => `\uFEFF${JSON.stringify({ conversation_id: 'c', status, loop_count: 0 })}`
  expect(await hook('cursor', event('aborted'))).toEqual({ code: 0, stdout: '', stderr: '' })
  expect(JSON.parse((await hook('cursor', event('completed'))).stdout)).toEqual({
    followup_message: expect.stringContaining('truncates'),
  })
  expect(await hook('codex', 'not JSON')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^{"systemMessage"/),
  })
})
