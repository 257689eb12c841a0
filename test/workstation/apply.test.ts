import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import {
  breakWhole,
  capped,
  fixAdd,
  fixHalf,
  fixLimit,
  hideSymptom,
  maths,
  mathsWith,
} from '../support/maths-project.ts'
import { git, openTestService, patchOf } from '../support/service.ts'

async function setUp(files = maths) {
  const opened = await openTestService()
  const path = await opened.project(files)
  return {
    ...opened,
    path,
    source: () => readFileSync(join(path, 'maths.js'), 'utf8'),
    propose: (after, more = {}) =>
      opened.call('change.propose', { path, patch: patchOf(files, after), ...more }),
    apply: (...changes) =>
      opened.call('change.apply', { changes: changes.map(({ id, digest }) => ({ id, digest })) }),
  }
}

test('the folder changes only on apply, and undo restores it after a restart', async () => {
  const { path, home, propose, apply, close, events, source } = await setUp()
  const before = readTree(path)
  const change = await propose({ 'maths.js': mathsWith(fixAdd), 'notes/why.md': 'It subtracted.\n' })
  expect(readTree(path)).toEqual(before)
  const checksRun = (await events({ action: 'check.ran' })).length
  await apply(change)
  expect(source()).toBe(mathsWith(fixAdd))
  // The tree was the one in the evidence.
  expect(await events({ action: 'check.ran' })).toHaveLength(checksRun)
  await close()

  const restarted = await openTestService({ home })
  expect(await restarted.call('change.undo', { id: change.id })).toMatchObject([{ status: 'undone' }])
  expect(readTree(path)).toEqual(before)
  expect(existsSync(join(path, 'notes'))).toBe(false)
})

test("a change merges around the user's own edit, and is proved again", async () => {
  const { path, propose, apply, events, source } = await setUp()
  const change = await propose({ 'maths.js': mathsWith(fixAdd) })
  writeFiles(path, { 'maths.js': mathsWith(fixHalf) })
  await apply(change)
  expect(source()).toBe(mathsWith(fixAdd, fixHalf))
  expect((await events({ action: 'apply.started' }))[0].data.evidence).toMatchObject({ proof: 'proven' })
})

test('a conflict writes nothing, and leaves the change stale', async () => {
  const { path, propose, apply, call, source } = await setUp()
  const change = await propose({ 'maths.js': mathsWith(fixAdd) })
  writeFiles(path, { 'maths.js': mathsWith(['a - b', 'b + a']) })
  await expect(apply(change)).rejects.toThrow(/stale.*maths\.js/)
  expect(source()).toBe(mathsWith(['a - b', 'b + a']))
  expect((await call('change.show', { id: change.id })).stale).toMatch(/maths\.js/)
})

test('a clean merge that regresses writes nothing, until a new revision is proved', async () => {
  const { path, propose, apply, call, source } = await setUp()
  const change = await propose({ 'maths.js': mathsWith(fixAdd) })
  writeFiles(path, {
    'more.test.js': `${maths['maths.test.js'].split('\n\n')[0]}\ntest('subtracts', () => assert.ok(add(1, 1) === 0))\n`,
  })
  await expect(apply(change)).rejects.toThrow(/stale.*subtracts/)
  expect(source()).toBe(maths['maths.js'])

  rmSync(join(path, 'more.test.js'))
  const revised = await call('change.prove', { id: change.id })
  expect(revised).toMatchObject({ revision: 2, stale: null, proof: 'proven' })
  await apply(revised)
  expect(source()).toBe(mathsWith(fixAdd))
})

test('two changes to one file are applied together, and undone as one', async () => {
  const { propose, apply, call, source } = await setUp()
  const changes = [
    await propose({ 'maths.js': mathsWith(fixAdd) }),
    await propose({ 'maths.js': mathsWith(fixHalf) }),
  ]
  await apply(...changes)
  expect(source()).toBe(mathsWith(fixAdd, fixHalf))
  expect(await call('change.undo', { id: changes[0].id })).toHaveLength(2)
  expect(source()).toBe(maths['maths.js'])
})

test('two changes that conflict with each other are refused, and neither goes stale', async () => {
  const { propose, apply, call } = await setUp()
  const changes = [
    await propose({ 'maths.js': mathsWith(fixAdd) }),
    await propose({ 'maths.js': mathsWith(['a - b', 'b + a']) }),
  ]
  await expect(apply(...changes)).rejects.toThrow(/same lines of maths\.js/)
  expect((await call('change.list', {})).map(({ stale }) => stale)).toEqual([null, null])
})

test('a change that was approved although it fails can be applied', async () => {
  const { path, propose, apply, call, source } = await setUp()
  const change = await propose({ 'maths.js': mathsWith(breakWhole) })
  await expect(apply(change)).rejects.toThrow(/approv/)
  await call('change.approve', { id: change.id })
  writeFiles(path, { 'README.md': 'The folder has moved on.\n' })
  await apply(change)
  expect(source()).toBe(mathsWith(breakWhole))
})

test('commands run after the apply and never before, and stop at a failure', async () => {
  const { path, propose, apply, call } = await setUp()
  const commands = ['cp maths.js copy.js', 'false', 'touch never']
  const change = await propose({ 'maths.js': mathsWith(fixAdd) }, { commands })
  await call('change.approve', { id: change.id })
  expect(existsSync(join(path, 'copy.js'))).toBe(false)
  expect((await apply(change)).commands.map(({ exitCode }) => exitCode)).toEqual([0, 1])
  expect(readFileSync(join(path, 'copy.js'), 'utf8')).toBe(mathsWith(fixAdd))
  expect(existsSync(join(path, 'never'))).toBe(false)
})

test('dropping a hunk is a new revision, proved again and without the old approvals', async () => {
  const { propose, apply, call, source } = await setUp()
  const change = await propose({ 'maths.js': mathsWith(fixAdd, breakWhole) })
  await call('change.approve', { id: change.id })
  const revised = await call('change.revise', {
    id: change.id,
    digest: change.digest,
    files: [{ path: 'maths.js', keepHunks: [0] }],
  })
  expect(revised).toMatchObject({ revision: 2, proof: 'proven', approvals: [] })
  await expect(apply(change)).rejects.toThrow(/moved on/)
  await apply(revised)
  expect(source()).toBe(mathsWith(fixAdd))
})

test('a project keeps its id, trust and changes when its folder moves', async () => {
  const { path, propose, apply, call } = await setUp()
  const change = await propose({ 'maths.js': mathsWith(fixAdd) })
  const moved = join(tempFolder(), 'café maths')
  renameSync(path, moved)
  await expect(apply(change)).rejects.toThrow(/countersign list DIR/)
  expect(await call('project.open', { path: moved })).toMatchObject({ id: change.project.id, trusted: true })
  await apply(change)
  expect(readFileSync(join(moved, 'maths.js'), 'utf8')).toBe(mathsWith(fixAdd))
  renameSync(moved, path)
  await expect(call('change.undo', { id: change.id })).rejects.toThrow(/countersign list DIR/)
  await call('project.open', { path })
  expect(await call('change.undo', { id: change.id })).toMatchObject([{ status: 'undone' }])
})

test('no code of an untrusted project is run', async () => {
  const { call, run, events } = await openTestService()
  const path = tempFolder({ ...maths, 'danger.js': 'export const run = (code) => eval(code)\n' })
  const review = await run('run.review', { path })
  expect(review.notices.map(({ code }) => code)).toEqual(['untrusted'])
  expect(review.findings).toMatchObject([{ path: 'danger.js', category: 'security' }])
  const change = await call('change.propose', {
    path,
    patch: patchOf(maths, { 'maths.js': mathsWith(fixAdd) }),
  })
  expect(change).toMatchObject({ proof: 'untested', status: 'pending' })
  expect(await events({ action: 'check.ran' })).toEqual([])
})

test('a change comes in from a git range, and goes out as a patch for git am', async () => {
  const { path, call, source } = await setUp()
  git(path, 'init', '-qb', 'main')
  git(path, 'add', '.')
  git(path, 'commit', '-qm', 'Start')
  git(path, 'switch', '-qc', 'fix')
  writeFiles(path, { 'maths.js': mathsWith(fixAdd) })
  git(path, 'commit', '-qam', 'Make add add')
  git(path, 'switch', '-q', 'main')
  const change = await call('change.propose', { path, gitRange: 'main..fix' })
  expect(change).toMatchObject({ title: 'Make add add', proof: 'proven', git: { branch: 'main' } })

  const outbox = tempFolder({ 'out.patch': await call('change.export', { id: change.id, format: 'patch' }) })
  git(path, 'am', join(outbox, 'out.patch'))
  expect(source()).toBe(mathsWith(fixAdd))
  expect(git(path, 'log', '-1', '--format=%(trailers)')).toContain(`Countersign-Digest: ${change.digest}`)
})

test('an export never shows a secret', async () => {
  const { propose, call } = await setUp()
  const { id } = await propose(
    { 'config.js': "export const password = 'Quince-Lantern-9921'\n" },
    { verify: false },
  )
  await expect(call('change.export', { id, format: 'patch' })).rejects.toThrow(/would show a secret/)
  const markdown = await call('change.export', { id, format: 'markdown' })
  expect(markdown).toContain('export const password')
  expect(markdown).not.toContain('Quince-Lantern-9921')
})

test('a proven change is not applied where its tests would still fail', async () => {
  const { call, project } = await openTestService()
  const path = await project(capped)
  const propose = (swap) =>
    call('change.propose', { path, patch: patchOf(capped, { 'cap.js': capped['cap.js'].replace(...swap) }) })
  const [hiding, real] = [await propose(hideSymptom), await propose(fixLimit)]
  expect([hiding.proof, real.proof]).toEqual(['proven', 'proven'])
  const apply = (...changes) => call('change.apply', { changes: changes.map(({ id }) => ({ id })) })

  await expect(apply(hiding, real)).rejects.toThrow(/Together.*would still fail: cap.test.js > caps twenty/)
  expect(readTree(path)).toEqual(capped)
  await apply(hiding)
  await expect(apply(real)).rejects.toThrow(/is stale.*would still fail: cap.test.js > caps twenty/)
})
