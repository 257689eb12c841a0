import { expect, test } from 'vitest'
import { tempFolder } from '../support/folders.ts'
import { call as toolCall } from '../support/model-server.ts'
import { openTestService, patchOf, serviceWithModel } from '../support/service.ts'

const files = { 'a.txt': 'a\n', 'z.txt': 'z\n' }
const both = patchOf(files, { 'z.txt': 'Z\n', 'a.txt': 'A\n' })
const rename = 'diff --git a/z.txt b/b.txt\nsimilarity index 100%\nrename from z.txt\nrename to b.txt\n'

async function setUp() {
  const { call } = await openTestService()
  const path = tempFolder(files)
  return {
    propose: (patch: string, more = {}) => call('change.propose', { path, patch, verify: false, ...more }),
    drop: ({ id, digest }, file: string) =>
      call('change.revise', { id, digest, files: [{ path: file, keepHunks: [] }] }),
  }
}

test('a generated title follows the files through each revision', async () => {
  const { propose, drop } = await setUp()
  const change = await propose(both)
  const titleAfter = async (patch: string) => (await propose(patch, { revises: change.id })).title
  expect(change.title).toBe('Edit z.txt, a.txt')
  expect((await drop(change, 'z.txt')).title).toBe('Edit a.txt')
  expect(await titleAfter(patchOf(files, { 'new.txt': 'new\n' }))).toBe('Add new.txt')
  expect(await titleAfter(rename)).toBe('Edit z.txt, b.txt')
  expect(await titleAfter(patchOf(files, { 'a.txt': null }))).toBe('Delete a.txt')
  expect(await titleAfter(both)).toBe('Edit z.txt, a.txt')
})

test('a generated title of a rename still follows after the change is fitted to the folder again', async () => {
  const { propose, drop } = await setUp()
  const change = await drop(await propose(patchOf(files, { 'a.txt': 'A\n' }) + rename), 'a.txt')
  expect(change.title).not.toContain('a.txt')
  expect((await propose(both, { revises: change.id })).title).toBe('Edit z.txt, a.txt')
})

test('a title that someone gave stays', async () => {
  const { propose, drop } = await setUp()
  const change = await propose(both, { title: 'Edit the letters' })
  expect((await drop(change, 'z.txt')).title).toBe('Edit the letters')
  expect((await propose(rename, { revises: change.id })).title).toBe('Edit the letters')
})

test("a generated title follows the agent's answer to a reply", async () => {
  const { call, project, run } = await serviceWithModel([
    toolCall('edit_file', { path: 'z.txt', old: 'Z', new: 'z' }),
    'Done.',
  ])
  const { id } = await call('change.propose', { path: await project(files), patch: both, verify: false })
  await run('run.reply', { changeId: id, text: 'Leave z.txt alone.' })
  expect(await call('change.show', { id })).toMatchObject({ revision: 2, title: 'Edit a.txt' })
})
