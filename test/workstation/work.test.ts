import { expect, test } from 'vitest'
import { readTree, writeFiles } from '../support/folders.ts'
import { breakWhole, fixAdd, fixHalf, maths, mathsWith } from '../support/maths-project.ts'
import { commit, git, openTestService, repository } from '../support/service.ts'

async function mathsAtWork() {
  const opened = await openTestService()
  const path = repository(maths)
  const { id: projectId } = await opened.call('project.trust', { path, trusted: true })
  return {
    ...opened,
    path,
    edit: (...swaps) => writeFiles(path, { 'maths.js': mathsWith(...swaps) }),
    status: () => opened.call('work.status', { projectId }),
    prove: (source = 'branch') => opened.call('work.prove', { projectId, source }),
    apply: ({ id }) => opened.call('change.apply', { changes: [{ id }] }),
  }
}

test('work is proved, revised, approved, recorded and undone, and the folder is never written', async () => {
  const { call, as, path, edit, status, prove, apply, events } = await mathsAtWork()
  expect(await status()).toMatchObject({
    kind: 'none',
    files: 0,
    whyNot: expect.stringContaining('nothing to prove'),
  })
  git(path, 'switch', '-qc', 'topic')
  edit(breakWhole)
  expect(await status()).toMatchObject({ kind: 'branch', base: { name: 'main' }, branch: 'topic', files: 1 })
  const first = await prove()
  expect(first).toMatchObject({ title: 'Edit maths.js', proof: 'failing', work: { source: 'branch' } })

  edit(fixAdd)
  commit(path, {}, 'Fix add')
  edit(fixAdd, fixHalf)
  const second = await prove()
  expect(second).toMatchObject({ id: first.id, revision: 2, title: 'Fix add', proof: 'proven' })
  expect(second.evidence.verdict.fixed).toHaveLength(2)
  await as('lead')('change.approve', { id: second.id })
  commit(path, {}, 'Fix half')
  expect(await prove()).toMatchObject({ id: first.id, revision: 2, approvals: [{ actor: 'lead' }] })
  const revise = { id: first.id, digest: second.digest, files: [{ path: 'maths.js', text: '' }] }
  await expect(call('change.revise', revise)).rejects.toThrow('Edit it in its folder')

  git(path, 'switch', '-q', 'main')
  await expect(apply(first)).rejects.toThrow('Check out topic first')
  git(path, 'switch', '-q', 'topic')
  // It is committed, so later edits do not matter.
  edit(fixAdd, fixHalf, breakWhole)
  const before = readTree(path)
  expect((await apply(first)).changes).toMatchObject([{ status: 'applied' }])
  expect(await events({ action: 'apply.done' })).toMatchObject([{ data: { files: [{ path: 'maths.js' }] } }])
  expect(await call('range.verify', { path, range: 'main..topic' })).toMatchObject({ covered: true })
  expect(await call('change.undo', { id: first.id })).toMatchObject([{ status: 'undone' }])
  expect(readTree(path)).toEqual(before)
})

test('staged work is proved without what is not staged, and is not recorded once it is gone', async () => {
  const { call, path, edit, prove, apply } = await mathsAtWork()
  edit(fixAdd)
  git(path, 'add', '.')
  edit(fixAdd, breakWhole)
  writeFiles(path, { 'unfinished.test.js': 'throw new Error("not yet")' })
  const staged = await prove('staged')
  expect(staged).toMatchObject({ proof: 'proven', files: [{ path: 'maths.js' }] })
  expect(staged.evidence.verdict.after).toMatchObject({ passed: 2, failed: 1, loadErrors: 0 })

  edit(fixHalf)
  git(path, 'add', 'maths.js')
  await expect(apply(staged)).rejects.toThrow('no longer in maths.js')
  expect(await call('change.prove', { id: staged.id })).toMatchObject({
    revision: 2,
    stale: null,
    proof: 'proven',
  })

  // Committed work keeps its change, and what comes after it gets its own.
  git(path, 'commit', '-qm', 'Fix half')
  edit(fixHalf, fixAdd)
  git(path, 'add', 'maths.js')
  expect((await prove('staged')).id).not.toBe(staged.id)
  expect((await apply(staged)).changes).toMatchObject([{ status: 'applied' }])
})

test('a review of uncommitted work names the tests that it broke, and not those that failed before', async () => {
  const { run, path, edit } = await mathsAtWork()
  edit(breakWhole)
  const { findings } = await run('run.review', { path, scope: { kind: 'uncommitted' }, fix: false })
  expect(findings).toMatchObject([
    {
      rule: 'broken-test',
      severity: 'high',
      path: 'maths.test.js',
      line: 6,
      message: expect.stringContaining('truncates'),
    },
  ])
})
