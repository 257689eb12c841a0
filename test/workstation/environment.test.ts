import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { fixAdd, maths, mathsWith } from '../support/maths-project.ts'
import { openTestService, patchOf } from '../support/service.ts'

/** Answers each request with how many came before it. */
async function counter() {
  let seen = 0
  const server = createServer((_request, response) => response.end(String(seen++)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return { port: server.address().port, close: () => once(server.close(), 'close') }
}

async function projectUsing(port: number, assertion: string) {
  const opened = await openTestService()
  const files = {
    ...maths,
    'maths.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { add } from './maths.js'

test('uses the service', async () => {
  const seen = Number(await (await fetch('http://127.0.0.1:${port}')).text())
  assert.ok(${assertion})
})
`,
  }
  const path = await opened.project(files)
  const { settings } = await opened.call('project.checks', { path })
  await opened.call('project.setChecks', { path, settings: { ...settings, ports: [port] } })
  const propose = (text: string) =>
    opened.call('change.propose', { path, patch: patchOf(files, { 'maths.js': text }) })
  return { ...opened, path, propose }
}

test('a test that changes its mind on the same bytes is flaky, and proves nothing', async () => {
  const { propose } = await projectUsing((await counter()).port, 'seen > 0')
  const { proof, evidence } = await propose(mathsWith(fixAdd))
  expect({ proof, flaky: evidence.verdict.flaky }).toEqual({
    proof: 'passing',
    flaky: ['maths.test.js > uses the service'],
  })
})

test.each([
  ['is excused if it is unsteady on the old code too', 'seen % 6 !== 1', []],
  ['has regressed if it is steady on the old code', 'seen !== 1', ['maths.test.js > uses the service']],
])('a test that fails only once with a change %s', async (_, assertion, regressed) => {
  const { propose } = await projectUsing((await counter()).port, assertion)
  expect((await propose(mathsWith(fixAdd))).evidence.verdict.regressed).toEqual(regressed)
})

test("nothing is repaired from a suite that can't reach its service, and no change is passing", async () => {
  const service = await counter()
  await service.close()
  const { path, run, propose } = await projectUsing(service.port, 'add(2, 3) === 5')
  const review = await run('run.review', { path })
  expect(review.notices.map(({ code }) => code)).toContain('environment_not_ready')
  expect(review.changes).toEqual([])
  expect((await propose(mathsWith(fixAdd))).proof).toBe('untested')
})

test("a service that went down since the baseline is not the change's fault", async () => {
  const service = await counter()
  const { propose } = await projectUsing(service.port, 'seen >= 0')
  expect((await propose(`// One.\n${maths['maths.js']}`)).proof).toBe('passing')
  await service.close()
  expect((await propose(`// Two.\n${maths['maths.js']}`)).proof).toBe('untested')
})

test('the baseline is measured once for the same tree', async () => {
  const { project, run, events } = await openTestService()
  const path = await project(maths)
  await run('run.review', { path, fix: false })
  const second = await run('run.review', { path, fix: false })
  expect(second.tests.before).toMatchObject({ passed: 1, failed: 2 })
  const reruns = await events({ runId: second.id, action: 'check.ran' })
  expect(reruns.filter(({ summary }) => !/confirm its failures|in the real folder/.test(summary))).toEqual([])
})

test.each([
  ['an empty folder', {}, 'empty_folder', /Open the folder that holds/],
  [
    'a folder with no tests',
    { 'a.js': 'export const a = 1\n' },
    'no_tests',
    /No test command was found.*Add tests/,
  ],
  ['no model', maths, 'no_model', /Set one in Settings/],
  [
    'dependencies that are not installed',
    { 'a.js': '', 'package.json': '{"scripts":{"test":"mocha"},"devDependencies":{"mocha":"10.0.0"}}' },
    'missing_dependencies',
    /install/i,
  ],
])('%s gets its cause and the next step', async (_name, files, code, message) => {
  const { project, run } = await openTestService()
  const { end, notices } = await run('run.review', { path: await project(files), fix: false })
  expect(end).toBe('done')
  expect(notices.find((notice) => notice.code === code)?.message).toMatch(message)
})
