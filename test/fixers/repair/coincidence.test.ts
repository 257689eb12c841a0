import { expect, test } from 'vitest'
import { call } from '../../support/model-server.ts'
import { openTestService, serviceWithModel } from '../../support/service.ts'
import { nodeTests, repair } from './project.ts'

test('a condition is removed, where another name would make it always true', async () => {
  const lib = (condition) =>
    `exports.label = (name, count) => {\n  if (${condition}) return name + ': ' + count\n  return 'none'\n}\n`
  const { edited, titles } = await repair({
    'lib.js': lib('name && count'),
    'lib.test.js': nodeTests(`test('some', () => assert.equal(lib.label('tea', 2), 'tea: 2'))
      test('nameless', () => assert.equal(lib.label('', 2), 'none'))
      test('zero', () => assert.equal(lib.label('tea', 0), 'tea: 0'))`),
  })
  expect({ edited, titles }).toEqual({
    edited: { 'lib.js': lib('name') },
    titles: ['Remove the condition count in exports.label'],
  })
})

test('a loosened comparison is only a lead', async () => {
  const { edited, leads } = await repair({
    'lib.js': 'exports.isAdmin = (id) => id === 17 || id === 40\n',
    'lib.test.js': nodeTests(`for (const id of [17, 40, 3, 20, 50, '17', '3', '20'])
      test(typeof id + id, () => assert.equal(lib.isAdmin(id), id == 17 || id == 40))`),
  })
  expect(edited).toEqual({})
  expect(JSON.stringify(leads)).toContain('It loosens one comparison')
})

test('a name swap that suits one test is a finding and a clue, until the real fix answers it', async () => {
  const [old, right] = ['Math.max(length, width)', 'Math.hypot(length, width)']
  const {
    project,
    run,
    server,
    call: ask,
  } = await serviceWithModel([
    call('edit_file', { path: 'lib.js', old, new: right }),
    call('finish_change', { title: 'Measure the diagonal', reason: 'It took the longer side.' }),
  ])
  await ask('settings.set', { engines: { repair: true } })
  const path = await project({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'lib.js': `exports.pack = (length, width, limit) => {\n  const across = ${old}\n  return { across, limit }\n}\n`,
    'lib.test.js': nodeTests(
      `test('packs', () => assert.deepEqual(lib.pack(12, 5, 13), { across: 13, limit: 13 }))`,
    ),
  })
  const { changes, findings } = await run('run.review', { path, timeLimitSeconds: 3600 })
  expect(changes).toMatchObject([{ author: { engine: 'agent' }, proof: 'proven' }])
  expect(findings).toMatchObject([
    {
      rule: 'repair-lead',
      path: 'lib.js',
      line: 2,
      message: 'This line may be why "packs" fails',
      why: expect.stringContaining('swaps one name for another'),
      changeId: changes[0].id,
    },
  ])
  expect(JSON.stringify(server.requests)).toContain('A lead at lib.js:2')
})

test('of two edits that pass, the one that changes fewer other answers is proposed', async () => {
  const { project, run } = await openTestService()
  const path = await project({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'lib.js': 'exports.points = (n) => (n > 3 ? 9 : n / 3)\n',
    // "n * 3" passes too, and the failure points at that branch more.
    'lib.test.js': nodeTests(`for (const [n, points] of [[0, 0], [3, 9], [5, 9], [8, 9], [20, 9]])
      test('for ' + n, () => assert.equal(lib.points(n), points))`),
  })
  const { changes } = await run('run.review', { path, timeLimitSeconds: 3600 })
  expect(changes).toMatchObject([
    {
      title: 'Replace > with >= in exports.points',
      reason: expect.stringContaining('This one changes the outcome for fewer other inputs.'),
    },
  ])
})
