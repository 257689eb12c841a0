import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { call as tool, promptOf } from '../support/model-server.ts'
import { patchOf, serviceWithModel } from '../support/service.ts'

beforeEach(() => void vi.stubEnv('COUNTERSIGN_MUTANT_SECONDS', '100'))
afterEach(() => void vi.unstubAllEnvs())

const expects = (name, age, answer) => `test('${name}', () => assert.equal(isAdult(${age}), ${answer}))\n`
const files = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'age.js': 'export const isAdult = (age) => age < 18\n',
  'age.test.js':
    "import assert from 'node:assert'\nimport { test } from 'node:test'\nimport { isAdult } from './age.js'\n\n" +
    expects('an adult', 40, true) +
    expects('a child', 5, false),
}
const fixed = 'export const isAdult = (age) => age >= 18\n'
const addTest = (...expected) => tool('add_test', { path: 'age.test.js', content: expects(...expected) })
const finish = (title) => tool('finish_change', { title, reason: 'It was the wrong way round.' })

test('a missing test is kept only if it passes on the code and catches the mutant', async () => {
  const { call, run, project, server } = await serviceWithModel([
    addTest('an old hand', 90, true),
    'Done.',
    'Done.',
    addTest('just of age', 18, true),
    finish('Test it'),
    'Done.',
  ])
  const path = await project(files)
  const { id } = await call('change.propose', {
    path,
    title: 'Turn it round',
    patch: patchOf(files, { 'age.js': fixed }),
  })
  const { survived } = (await call('mutants.wait', { id })).evidence.verdict.mutants
  const survivor = survived.findIndex(({ replacement }) => replacement === '>') + 1

  expect(await run('run.writeTest', { changeId: id, survivor })).toMatchObject({ end: 'stuck', changes: [] })
  expect(promptOf(server.requests[2])).toContain('The test passes with the fault put in too.')
  expect((await call('change.show', { id })).revision).toBe(1)

  const { summary } = await run('run.writeTest', { changeId: id, survivor })
  expect(summary).toContain('catches the mutant at age.js:1.')
  const revised = await call('mutants.wait', { id })
  expect(revised).toMatchObject({ revision: 2, title: 'Turn it round', author: { engine: 'outside' } })
  expect(revised.evidence.verdict).toMatchObject({
    added: ['age.test.js > just of age'],
    mutants: { survived: [] },
  })
  await expect(call('run.writeTest', { changeId: id })).rejects.toThrow('has no surviving mutant')
})

test('the agent hears of a survivor, and its new test joins the change', async () => {
  const { run, project, server, call } = await serviceWithModel([
    tool('edit_file', { path: 'age.js', old: 'age < 18', new: 'age >= 18' }),
    finish('Turn it round'),
    addTest('just of age', 18, true),
    finish('Add a test'),
    'Done.',
  ])
  const path = await project(files)
  const { changes } = await run('run.review', { path, repair: false })
  expect(promptOf(server.requests[2])).toContain('age.js:1  ">=" could be ">", and no test would fail')
  expect(changes).toMatchObject([
    { title: 'Turn it round', revision: 2, decision: { mode: 'auto_approved' } },
  ])
  await call('change.apply', { changes: [{ id: changes[0].id }] })
  expect(readFileSync(join(path, 'age.test.js'), 'utf8')).toContain('just of age')
})
