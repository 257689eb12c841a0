import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { CheckTimes } from '../../src-main/proof/check-times.ts'
import { readTree, writeFiles } from '../support/folders.ts'
import {
  breakWhole,
  capped,
  fixAdd,
  fixHalf,
  fixLimit,
  hideSymptom,
  maths,
  mathsWith,
  planToFixAdd as plan,
} from '../support/maths-project.ts'
import { call as tool, promptOf } from '../support/model-server.ts'
import { openTestService, patchOf, serviceWithModel } from '../support/service.ts'

const edit = ([old, replacement]: [string, string], path = 'maths.js') =>
  tool('edit_file', { path, old, new: replacement })
const finish = (title: string) => tool('finish_change', { title, reason: 'The test says so.' })
const never = () => new Promise(() => {})

async function review(script, files = maths, input = {}) {
  const opened = await serviceWithModel(script)
  const path = await opened.project(files)
  return { ...opened, path, result: await opened.run('run.review', { path, ...input }) }
}

test('changes made one after another are each proved alone', async () => {
  const { result, call, path } = await review([
    edit(fixAdd),
    finish('Add'),
    edit(fixHalf),
    finish('Halve'),
    'Both are fixed.',
  ])
  expect(result).toMatchObject({
    end: 'done',
    tests: { before: { failed: 2 }, after: { passed: 3, failed: 0 } },
  })
  expect(result.changes).toMatchObject([
    { title: 'Add', proof: 'proven', dependsOn: [] },
    { title: 'Halve', proof: 'proven', dependsOn: [] },
  ])
  await call('change.apply', { changes: [{ id: result.changes[1].id }] })
  expect(readFileSync(join(path, 'maths.js'), 'utf8')).toBe(mathsWith(fixHalf))
})

test('a second review takes up the open change that it finds again, but not a closed one', async () => {
  const { call, run, project } = await openTestService()
  await call('policy.set', { text: 'autoApproveBelow: 0\napprovalFrom: 0' })
  const path = await project({ ...maths, 'maths.js': mathsWith(fixHalf) })
  const found = async () => (await run('run.review', { path })).changes
  const [first] = await found()
  await call('change.approve', { id: first.id })
  writeFiles(path, { 'notes.txt': 'The folder has moved on.\n' })

  const [again] = await found()
  expect(again).toMatchObject({ id: first.id, revision: 1, status: 'approved', proof: 'proven' })
  expect(again.evidence.treeHash).not.toBe(first.evidence.treeHash)
  expect(await call('change.list', {})).toHaveLength(1)

  await call('change.skip', { id: first.id })
  expect(await found()).toMatchObject([
    { id: expect.not.stringMatching(first.id), digest: first.digest, status: 'pending' },
  ])
})

test('a fix that hid a symptom is withdrawn once the real one does better without it', async () => {
  const script = [
    tool('report_finding', { path: 'cap.js', line: 7, quote: hideSymptom[0], message: 'It caps too low.' }),
    edit(hideSymptom, 'cap.js'),
    finish('Hide'),
    edit(fixLimit, 'cap.js'),
    finish('Limit'),
    'Done.',
  ]
  const { result, call, path } = await review(script, capped)
  expect(result).toMatchObject({
    end: 'done',
    summary: expect.stringContaining('1 change proposed, 1 proven'),
    tests: { after: { passed: 3, failed: 0 } },
    changes: [
      { title: 'Hide', status: 'skipped', comments: [{ text: '"Limit" passes more tests without it.' }] },
      { title: 'Limit', proof: 'proven', dependsOn: [] },
    ],
  })
  const [withdrawn, kept] = result.changes
  expect(result.findings.map(({ line, changeId }) => [line, changeId])).toEqual([[7, undefined]])
  const report = await call('run.report', { id: result.id, format: 'markdown' })
  expect([report.includes(withdrawn.id), report.includes(kept.id)]).toEqual([false, true])
  await call('change.apply', { changes: [{ id: kept.id }] })
  expect(readTree(path)['cap.js']).toBe(capped['cap.js'].replace(...fixLimit))
})

test("a change that a person skips after the run stays in the run's report", async () => {
  const { result, call } = await review([edit(fixAdd), edit(fixHalf), 'Done.'])
  const { id } = await call('change.skip', { id: result.changes[0].id })
  expect(await call('run.report', { id: result.id, format: 'markdown' })).toContain(id)
})

test('a change that needs an earlier one depends on it', async () => {
  const { result, call } = await review([
    edit(fixAdd),
    finish('Add'),
    edit(['n / 3', 'add(n, 6) / 3']),
    finish('Halve'),
    'Done.',
  ])
  const [first, second] = result.changes
  expect(second).toMatchObject({ proof: 'proven', dependsOn: [first.id] })
  await expect(call('change.apply', { changes: [{ id: second.id }] })).rejects.toThrow(first.id)
  const { changes } = await call('change.apply', { changes: [{ id: second.id }, { id: first.id }] })
  expect(changes.map(({ status }) => status)).toEqual(['applied', 'applied'])
})

test('a wrong first fix goes back to the model, and only the right one is proposed', async () => {
  const script = [edit(['a - b', 'a * b']), edit(fixHalf), 'Fixed.', edit(['a * b', 'a + b']), 'Fixed now.']
  const { result, call, path, server } = await review(script)
  expect(promptOf(server.requests[3])).toMatch(/6 !== 5/)
  expect(result.changes).toMatchObject([{ revision: 2, decision: { mode: 'auto_approved' } }])
  await call('change.apply', { changes: result.changes.map(({ id }) => ({ id })) })
  expect(readFileSync(join(path, 'maths.js'), 'utf8')).toBe(mathsWith(fixAdd, fixHalf))
})

test('with a slow suite the evidence is provisional, until the batch has run in full', async () => {
  const slow = vi.spyOn(CheckTimes.prototype, 'slow', 'get').mockReturnValue(true)
  try {
    const files = {
      ...maths,
      'other.test.js': "import { test } from 'node:test'\ntest('is unrelated', () => {})\n",
    }
    const { result, events } = await review(
      [edit(fixAdd), finish('Add'), edit(fixHalf), finish('Halve'), 'Done.'],
      files,
    )
    expect(result.changes.map(({ proof, evidence }) => [proof, evidence.scope])).toEqual([
      ['proven', 'batch'],
      ['proven', 'batch'],
    ])
    const scopes = (await events({ action: 'change.evidence' })).map(({ data }) => data.scope)
    expect(scopes).toEqual(['provisional', 'provisional', 'batch', 'batch'])
    const withChanges = (await events({ action: 'check.ran' })).filter(({ summary }) =>
      summary.includes('with the change'),
    )
    expect(withChanges.filter(({ data }) => !data.partial)).toHaveLength(1)
  } finally {
    slow.mockRestore()
  }
})

test('no secret reaches the model, the store or the report, and an edit keeps the real value', async () => {
  const secrets = ['Quince-Lantern-9921', 'Walrus-Kettle-5530']
  const files = {
    ...maths,
    '.gitignore': '.env\n',
    '.env': `DB_PASSWORD=${secrets[0]}\n`,
    'maths.js': `import { readFileSync } from 'node:fs'\nconst password = '${secrets[1]}'\nconsole.log(readFileSync('.env', 'utf8').split('=')[1], password)\n${maths['maths.js']}`,
  }
  const { result, call, server, path, events } = await review(
    [tool('read_file', { path: '.env' }), edit(fixAdd), edit(fixHalf), 'Done.'],
    files,
  )
  const [{ id }] = result.changes
  const report = await call('run.report', { id: result.id, format: 'markdown' })
  const everything = JSON.stringify([
    server.requests,
    result,
    report,
    await events(),
    await call('change.evidence', { id }),
  ])
  for (const secret of secrets) expect(everything).not.toContain(secret)
  await call('change.apply', { changes: [{ id }] })
  expect(readFileSync(join(path, 'maths.js'), 'utf8')).toContain(secrets[1])
})

test.each([
  ['Cancel', ({ call }, id) => call('run.cancel', { id }), /cancelled/],
  [
    'incident mode in another process',
    async ({ home }) =>
      (await openTestService({ home })).call('incident.set', { enabled: true, reason: 'A leak' }),
    /A leak/,
  ],
])('%s stops a run, which keeps what it has proved', async (_name, stop, why) => {
  const script = [edit(fixAdd), finish('Add')]
  const opened = await serviceWithModel((_request, index) => script[index] ?? never())
  const path = await opened.project(maths)
  const before = readTree(path)
  const { id } = await opened.call('run.review', { path })
  await vi.waitFor(() => expect(opened.server.requests).toHaveLength(3), { timeout: 100_000 })
  await stop(opened, id)
  const run = await opened.call('run.wait', { id })
  expect(run).toMatchObject({
    end: 'cancelled',
    summary: expect.stringMatching(why),
    changes: [{ proof: 'proven' }],
    tests: { before: { failed: 2 }, after: { failed: 1 } },
  })
  expect(readTree(path)).toEqual(before)
})

test('a wrong key fails the run, and says so', async () => {
  const { project, run } = await serviceWithModel([], { apiKey: 'the right one' })
  const { end, notices } = await run('run.review', { path: await project(maths) })
  expect(end).toBe('failed')
  expect(notices.find(({ code }) => code === 'model_failed').message).toMatch(/key/)
})

test('a task shows its plan and its decision before any edit', async () => {
  const { call, project, server } = await serviceWithModel([plan, edit(fixAdd), 'Done.'])
  const { id } = await call('run.task', { path: await project(maths), request: 'Fix add', confirmPlan: true })
  await vi.waitFor(async () => expect((await call('run.show', { id })).awaitingPlanConfirmation).toBe(true), {
    timeout: 100_000,
  })
  expect((await call('run.show', { id })).plan).toMatchObject({
    summary: 'Make add add',
    decision: { approvalsNeeded: 0 },
  })
  expect(server.requests).toHaveLength(1)
  await call('run.confirmPlan', { id })
  expect((await call('run.wait', { id })).changes).toMatchObject([{ title: 'Make add add', proof: 'proven' }])
})

test('requested changes go to the agent, which answers with a new revision', async () => {
  const answer = [edit(['a + b', 'b + a']), 'Swapped.']
  const finish = {
    name: 'finish_change',
    args: { title: 'Add, do not subtract', reason: 'The sign was wrong.' },
  }
  const first = [plan, edit(fixAdd), { calls: [finish] }, 'Done.']
  let asked = 0
  const { call, run, project, server } = await serviceWithModel((request, index) =>
    promptOf(request).includes('Put b first') ? (answer[asked++] ?? 'Done.') : (first[index] ?? 'Done.'),
  )
  const [change] = (await run('run.task', { path: await project(maths), request: 'Fix add, please' })).changes
  const sent = await call('change.sendBack', { id: change.id, comment: 'Put b first' })
  expect(sent.change.status).toBe('changes_requested')
  const [revised] = (await call('run.wait', { id: sent.run.id })).changes
  expect(revised).toMatchObject({
    id: change.id,
    title: 'Add, do not subtract',
    reason: 'The sign was wrong.',
    revision: 2,
    proof: 'proven',
    status: 'approved',
  })
  expect(promptOf(server.requests.at(-1))).toContain('Fix add, please')
  const [between] = await call('change.diff', { id: change.id, against: 1 })
  expect([between.before, between.after]).toEqual([mathsWith(fixAdd), mathsWith(['a - b', 'b + a'])])
})

test('a test that a task was given needs approval, and is no proof', async () => {
  const { run, project } = await serviceWithModel([
    plan,
    edit(['3), 5)', '3), -1)'], 'maths.test.js'),
    'Done.',
  ])
  const { changes } = await run('run.task', {
    path: await project(maths),
    request: 'Update it',
    openedTests: ['maths.test.js'],
  })
  expect(changes).toMatchObject([{ proof: 'passing', status: 'pending', files: [{ test: 'existing' }] }])
})

test('edits that still break a test at the end are proposed as failing', async () => {
  const { result } = await review([edit(breakWhole), 'All tests pass.'])
  expect(result.changes).toMatchObject([{ proof: 'failing', status: 'pending' }])
})

test('a dismissed finding stays dismissed when its line moves', async () => {
  const { call, run, project } = await openTestService()
  const danger = 'export const run = (code) => eval(code)\n'
  const path = await project({ 'danger.js': danger })
  const [finding] = (await run('run.review', { path })).findings
  await call('finding.dismiss', { path, findingId: finding.id, reason: 'It is a REPL.' })
  writeFiles(path, { 'danger.js': `// Moved down.\n${danger}` })
  expect((await run('run.review', { path })).findings).toMatchObject([
    { line: 2, dismissed: { reason: 'It is a REPL.' } },
  ])
})

test("with no model, a question gets the decision's own explanation", async () => {
  const { call, project } = await openTestService()
  const patch = patchOf({}, { 'infra/prod/db.tf': 'size = 2\n' })
  const { id } = await call('change.propose', { path: await project(maths), patch, verify: false })
  const { answer, by } = await call('change.ask', { id, question: 'Why is this blocked?' })
  expect(by).toBe('decision')
  expect(answer).toMatch(/No model is set[^]*infra\/prod\/db\.tf[^]*Next steps/)
})
