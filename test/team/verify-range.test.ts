import { chmodSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { coverEdit } from '../../src-main/core/edits/signed-edits.ts'
import { newFilePatch } from '../support/api.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { edit } from '../support/gate.ts'
import { runCommand } from '../support/processes.ts'
import { git, openTestService, patchOf } from '../support/service.ts'

const text = Array.from({ length: 30 }, (_, index) => `line ${index + 1}.\n`).join('')

async function repository() {
  const opened = await openTestService()
  const path = tempFolder({ 'a.txt': text, 'b.txt': 'b\n' })
  const commit = (message = 'Edit') => {
    git(path, 'add', '-A')
    git(path, 'commit', '-qm', message)
  }
  git(path, 'init', '-qb', 'main')
  commit()
  git(path, 'switch', '-qc', 'work')
  const swapped = (from: string, to: string) => ({
    'a.txt': readFileSync(join(path, 'a.txt'), 'utf8').replace(from, to),
  })
  const propose = (patch: string) => opened.call('change.propose', { path, patch, verify: false })
  return {
    ...opened,
    path,
    commit,
    propose,
    editByHand: (from: string, to: string) => writeFiles(path, swapped(from, to)),
    approved: async (from: string, to: string) => {
      const { id } = await propose(patchOf(swapped('', ''), swapped(from, to)))
      return opened.call('change.approve', { id })
    },
    apply: ({ id }) => opened.call('change.apply', { changes: [{ id }] }),
    verify: (range = 'main..HEAD') => opened.as('viewer')('range.verify', { path, range }),
  }
}

test('several changes to one file are covered, after a merge, a rebase and a squash', async () => {
  const { path, approved, apply, commit, editByHand, verify } = await repository()
  expect(await verify()).toMatchObject({ covered: true, files: 0 })
  const changes = [await approved('line 2.', 'two'), await approved('line 12.', 'twelve')]
  await approved('line 20.', 'approved and never merged')
  for (const change of changes) await apply(change)
  commit()
  changes.push(await approved('twelve', 'a dozen'))
  await apply(changes[2])
  commit()
  const expected = { covered: true, changes: changes.map(({ id }) => ({ id, approvers: ['admin'] })) }
  expect(await verify()).toMatchObject(expected)

  git(path, 'switch', '-q', 'main')
  editByHand('line 28.', 'already on main\nand longer')
  commit()
  git(path, 'switch', '-qc', 'merged', 'work')
  git(path, 'merge', '-q', '--no-edit', 'main')
  git(path, 'switch', '-qc', 'squashed', 'main')
  git(path, 'merge', '-q', '--squash', 'work')
  commit()
  git(path, 'rebase', '-q', 'main', 'work')
  for (const branch of ['merged', 'squashed', 'work'])
    expect(await verify(`main..${branch}`)).toMatchObject(expected)
})

test('an extra line fails and is named, whatever the trailer says', async () => {
  const { path, home, approved, apply, commit, editByHand } = await repository()
  const change = await approved('line 2.', 'two')
  await apply(change)
  editByHand('line 9.\n', "line 9.\nconst password = 'Tangerine-Kettle-9182'\n")
  commit(`Edit\n\nCountersign-Digest: ${change.digest}`)
  const { code, stdout } = await runCommand(['verify-range', 'main..HEAD', path], { COUNTERSIGN_HOME: home })
  expect(code).toBe(1)
  expect(stdout.match(/a\.txt:.*/g)).toEqual([expect.stringMatching(/^a\.txt:10: \+const password = /)])
  expect(stdout).not.toContain('Tangerine')
})

test('only a change that is approved now, for this project, covers anything', async () => {
  const { path, call, propose, commit, verify } = await repository()
  const patch = newFilePatch('note.txt')
  const { id } = await propose(patch)
  const elsewhere = await call('change.propose', { path: tempFolder({ 'c.txt': '' }), patch, verify: false })
  await call('change.approve', { id: elsewhere.id })
  writeFiles(path, { 'note.txt': 'hello\n' })
  commit()
  expect((await verify()).uncovered).toEqual([{ path: 'note.txt', line: 1, problem: '+hello' }])
  await call('change.approve', { id })
  expect((await verify()).covered).toBe(true)
  await call('change.reject', { id })
  expect((await verify()).covered).toBe(false)
})

test.skipIf(process.platform === 'win32')(
  'a deletion, a mode, an empty file and a binary are edits too',
  async () => {
    const { path, commit, verify } = await repository()
    rmSync(join(path, 'b.txt'))
    chmodSync(join(path, 'a.txt'), 0o755)
    writeFiles(path, { 'empty.txt': '', 'image.bin': new Uint8Array([0, 1]) })
    commit()
    expect((await verify()).uncovered.map((each) => `${each.path}: ${each.problem}`)).toEqual([
      'a.txt: its executable bit is switched',
      'b.txt: the file is deleted',
      'empty.txt: an empty file is added',
      'image.bin: its binary content differs',
    ])
  },
)

const editOf = (base: string, next: string) => edit('a.txt', next, base)

test('what was signed with CRLF covers what git stores with LF', () => {
  const signed = [{ changeId: 'one', edit: editOf('a\r\nb\r\n', 'a\r\nc\r\n') }]
  expect(coverEdit(editOf('a\nb\n', 'a\nc\n'), signed).uncovered).toEqual([])
})

test('any run of signed edits is covered, and none with one line more', async () => {
  const step = fc.record({ at: fc.nat(40), removed: fc.nat(2), added: fc.integer({ min: 1, max: 2 }) })
  const splice = (from: string, { at, removed, added }, name: string) =>
    from
      .split(/(?<=\n)/)
      .toSpliced(at, removed, ...Array.from({ length: added }, (_, index) => `${name} ${index}\n`))
      .join('')
  await fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 8 }), fc.nat(40), (steps, at) => {
      let head = text
      const signed = steps.map((each, index) => ({
        changeId: `${index}`,
        edit: editOf(head, (head = splice(head, each, `step ${index}`))),
      }))
      expect(coverEdit(editOf(text, head), signed).uncovered).toEqual([])
      const { uncovered } = coverEdit(
        editOf(text, splice(head, { at, removed: 0, added: 1 }, 'extra')),
        signed,
      )
      expect(uncovered.map(({ problem }) => problem)).toContain('+extra 0')
    }),
    { seed: 8, numRuns: 400 },
  )
})
