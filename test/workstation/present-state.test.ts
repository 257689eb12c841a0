// What is said of a run, a finding or an apply must be true of things as they are when it is read.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Refusal } from '../../src-main/core/refusal.ts'
import { submit } from '../../src-main/gate/submit.ts'
import { newFilePatch } from '../support/api.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { breakWhole, fixAdd, fixHalf, maths, mathsWith } from '../support/maths-project.ts'
import { call as tool, startModelServer } from '../support/model-server.ts'
import { cleanEnvironment, programPath } from '../support/processes.ts'
import { commit, git, openTestService, patchOf, repository, serviceWithModel } from '../support/service.ts'

const edit = ([old, replacement]: [string, string], path = 'maths.js') =>
  tool('edit_file', { path, old, new: replacement })
const finish = (title: string) => tool('finish_change', { title, reason: 'The test says so.' })
const bothFixes = [edit(fixAdd), finish('Add'), edit(fixHalf), finish('Halve')]

async function approvedIn({ call }, path: string, patch: string) {
  const { id, digest } = await call('change.propose', { path, patch, verify: false })
  await call('change.approve', { id, digest })
  return id
}

test('an undo is not spent on a branch that lacks the change, and an apply names the other branch', async () => {
  const opened = await openTestService()
  const { call, events } = opened
  const files = { 'a.txt': 'a\n' }
  const { path } = await call('project.trust', { path: repository(files), trusted: true })
  const id = await approvedIn(opened, path, patchOf(files, { 'a.txt': 'b\n' }))
  git(path, 'checkout', '-qb', 'feature')
  const note = expect.stringContaining('on the branch main, but the folder is now on the branch feature')
  expect((await call('change.destination', { ids: [id] })).notes).toEqual([note])
  expect((await call('change.apply', { changes: [{ id }] })).notes).toEqual([note])
  expect((await events({ action: 'apply.started' }))[0].data.branch).toBe('feature')

  git(path, 'stash', '-q')
  await expect(call('change.undo', { id })).rejects.toThrow('not in a.txt now, so nothing was undone')
  git(path, 'stash', 'pop', '-q')
  commit(path)
  git(path, 'checkout', '-q', 'main')
  await expect(call('change.undo', { id })).rejects.toThrow('applied on the branch feature')
  git(path, 'checkout', '-q', 'feature')
  expect(await call('change.undo', { id })).toMatchObject([{ status: 'undone' }])
  expect(readFileSync(join(path, 'a.txt'), 'utf8')).toBe('a\n')
})

test('a change that the folder already held is applied without writing, and has nothing to undo', async () => {
  const opened = await openTestService()
  const path = await opened.project({ 'a.txt': 'a\n' })
  const id = await approvedIn(opened, path, newFilePatch('note.txt'))
  writeFiles(path, { 'note.txt': 'hello\n' })
  expect((await opened.call('change.apply', { changes: [{ id }] })).notes[0]).toContain('no file was written')
  await expect(opened.call('change.undo', { id })).rejects.toThrow('none can be put back')
})

test('a run that is killed while the model is asked says what was sent and tested, at the next start', async () => {
  const server = await startModelServer(() => new Promise(() => {}))
  onTestFinished(() => server.close())
  const [home, path] = [tempFolder(), tempFolder(maths)]
  const args = ['review', path, '--no-repair', '--base-url', server.baseUrl, '--model', server.model]
  const env = cleanEnvironment({ COUNTERSIGN_HOME: home })
  const child = spawn(process.execPath, [programPath(), ...args], { env, stdio: 'ignore' })
  onTestFinished(() => void child.kill('SIGKILL'))
  await vi.waitFor(() => expect(server.requests).not.toEqual([]), { timeout: 100_000 })
  child.kill('SIGKILL')
  await once(child, 'exit')

  const { service, call, events } = await openTestService({ home })
  expect(service.recovered).toEqual([expect.stringMatching(/stopped during a review.*about [\d,]+ tokens/)])
  const [{ id }] = await call('run.list', { path })
  const report = await call('run.report', { id, format: 'markdown' })
  expect(report).toContain('**Outcome:** Failed')
  expect(report).toMatch(/Model:\*\* .* at 127/)
  expect(report).toMatch(/Tokens used:\*\* [1-9].* got no answer/)
  expect(report).toContain('1 passed, 2 failed')
  expect(await call('run.activity', { id })).not.toEqual([])
  expect((await events({ action: 'model.called' }))[0].data.files).toContain('maths.js')
})

test("a run's figures follow its changes when they are edited or skipped", async () => {
  const { call, project, run } = await serviceWithModel(bothFixes)
  const { id, changes, summary } = await run('run.review', { path: await project(maths) })
  expect(summary).toContain('from 2 failing tests to 0')
  const [add, halve] = changes
  const files = [{ path: 'maths.js', text: mathsWith(fixAdd, breakWhole) }]
  await call('change.revise', { id: add.id, digest: add.digest, files })
  const edited = await call('run.show', { id })
  expect(edited.tests).toMatchObject({ after: null, outdated: true })
  expect(edited.summary).toMatch(/not been tested together.*breaks 1 test/)
  expect(await call('run.report', { id, format: 'markdown' })).not.toMatch(/to 0|3 passed/)

  await call('change.skip', { id: add.id })
  expect((await call('run.show', { id })).tests.after).toEqual(halve.evidence.verdict.after)
})

test('a change that an outage kept from the gate is not counted', async () => {
  const real = submit.handler
  const spy = vi.spyOn(submit, 'handler').mockImplementationOnce(real)
  spy.mockRejectedValue(new Refusal('unavailable', 'The server is away.'))
  onTestFinished(() => spy.mockRestore())
  const { project, run } = await serviceWithModel(bothFixes)
  expect(await run('run.review', { path: await project(maths) })).toMatchObject({
    changes: [{ title: 'Add' }],
    tests: { before: { failed: 2 }, after: { failed: 1 } },
  })
})

const evaluates = (name: string) => `export function ${name}(x) {\n  return eval(x)\n}\n`

test('a finding follows its line and its fix, and is fixed only once', async () => {
  const plan = {
    summary: 'Parse',
    steps: ['Parse'],
    files: ['a.js'],
    commands: [],
    risk: { level: 'low', reason: '' },
  }
  const script = ['Nothing more.', JSON.stringify(plan), edit(['eval(x)', 'JSON.parse(x)'], 'a.js'), 'Done.']
  const replies = script.values()
  let tasked = false
  const { call, project, run } = await serviceWithModel(() => (tasked && replies.next().value) || 'Done.')
  const path = await project({
    'a.js': `debugger\n${evaluates('read')}`,
    'b.js': 'export const no = (x) => x === NaN\n',
  })
  const review = await run('run.review', { path })
  const now = async (rule: string) =>
    (await call('run.show', { id: review.id })).findings.find((each) => each.rule === rule)
  const apply = async (id: string) => {
    await call('change.approve', { id })
    await call('change.apply', { changes: [{ id }] })
  }

  await call('change.skip', { id: (await now('use-isnan')).changeId })
  expect(await now('use-isnan')).not.toHaveProperty('changeId')
  await apply((await now('no-debugger')).changeId)
  expect(await now('no-debugger')).toMatchObject({ fixed: true, gone: true })
  const { id: findingId, line } = await now('no-eval')
  expect(readFileSync(join(path, 'a.js'), 'utf8').split('\n')[line - 1]).toContain('eval')
  expect(line).toBe(2)

  tasked = true
  replies.next()
  const task = { path, findingId, request: 'Fix this' }
  const { changes } = await run('run.task', task)
  expect((await now('no-eval')).changeId).toBe(changes[0].id)
  await expect(call('run.task', task)).rejects.toThrow(`${changes[0].id} was already made`)
})

test('a dismissal stays with its own line, and takes the start of an id', async () => {
  const { call, run } = await openTestService()
  const path = tempFolder({ 'a.js': evaluates('old') })
  const review = async (text: string) => {
    writeFiles(path, { 'a.js': text })
    return (await run('run.review', { path })).findings
  }
  const states = (findings) => findings.map(({ line, dismissed }) => [line, Boolean(dismissed)])
  const [{ id }] = await review(evaluates('old'))
  expect(await call('finding.dismiss', { path, findingId: id.slice(0, 5), reason: 'Ours' })).toMatchObject({
    findingId: id,
  })

  const both = await review(evaluates('added') + evaluates('old'))
  expect(states(both)).toEqual([
    [2, false],
    [5, true],
  ])
  expect(both[1].id).toBe(id)
  expect(both[0].id).not.toBe(id)
  expect(states(await review(evaluates('added')))).toEqual([[2, false]])
})

test("a review of one folder finds its fix, and not another folder's, when both have a fault", async () => {
  const header = "import assert from 'node:assert'\nimport { test } from 'node:test'\n"
  const { project, run } = await openTestService()
  const path = await project({
    'package.json': maths['package.json'],
    'one/add.js': 'export const add = (a, b) => a - b\n',
    'two/area.js': 'export const area = (w, h) => w + h\n',
    'all.test.js': `${header}import { add } from './one/add.js'
import { area } from './two/area.js'
test('adds', () => assert.deepStrictEqual([add(2, 3), add(7, 1)], [5, 8]))
test('measures', () => assert.deepStrictEqual([area(2, 3), area(7, 1)], [6, 7]))
test('does both', () => assert.strictEqual(add(area(3, 4), 5), 17))
`,
  })
  const { changes, notices } = await run('run.review', { path, scope: { kind: 'folder', path: 'one' } })
  expect(changes).toMatchObject([{ proof: 'proven', files: [{ path: 'one/add.js' }] }])
  expect(notices[0].message).toContain('code outside this review')
})
