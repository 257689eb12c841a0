import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bytesOf, sha256, textOf } from '../../src-main/core/bytes.ts'
import type { WorkSource } from '../../src-main/core/revision.ts'
import { findBase } from '../../src-main/project/work/base.ts'
import { readWork } from '../../src-main/project/work/read.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import { commit, git, repository } from '../support/service.ts'

const sides = (edits) =>
  Object.fromEntries(
    edits.map(({ path, base, next }) => [path, [base, next].map((bytes) => bytes && textOf(bytes))]),
  )

async function work(root: string, source: WorkSource = 'branch', since?: string) {
  const base = await findBase(root, source, since)
  const read = await readWork(root, base)
  return { ...base, ...read, notes: [...base.notes, ...read.omitted], files: sides(read.edits) }
}

function cloneOf(origin: string, ...flags: string[]) {
  const root = tempFolder()
  git(root, 'clone', '-q', ...flags, `file://${origin}`, '.')
  return root
}

test('each source takes its part of the work, and nothing is written', async () => {
  const root = repository({ a: '1', b: '1', c: '1', same: '1', '.gitignore': 'ignored\n' })
  git(root, 'switch', '-qc', 'topic')
  commit(root, { a: '2' })
  writeFiles(root, { b: '2' })
  git(root, 'add', 'b')
  writeFiles(root, { b: '3', 'new file': '1', planned: '1', ignored: '1', 'node_modules/x/index.js': '1' })
  git(root, 'add', '--intent-to-add', 'planned')
  rmSync(join(root, 'c'))
  // This is what makes git want to refresh its index.
  utimesSync(join(root, 'same'), 1, 1)
  const before = readTree(root)

  const uncommitted = { b: ['1', '3'], c: ['1', null], 'new file': [null, '1'], planned: [null, '1'] }
  expect((await work(root, 'uncommitted')).files).toEqual(uncommitted)
  expect((await work(root)).files).toEqual({ ...uncommitted, a: ['1', '2'] })
  expect((await work(root, 'since', 'HEAD~1')).files).toEqual({ ...uncommitted, a: ['1', '2'] })
  const staged = await work(root, 'staged')
  expect(staged.files).toEqual({ b: ['1', '2'] })
  expect(sides(staged.toNew)).toEqual({
    b: ['3', '2'],
    c: [null, '1'],
    'new file': ['1', null],
    planned: ['1', null],
  })
  expect(readTree(root)).toEqual(before)
})

test('the base is where the branch left the default branch, here or on a remote', async () => {
  const origin = repository({ a: '1' })
  const root = cloneOf(origin)
  commit(root, { unpushed: '1' })
  expect(await work(root)).toMatchObject({ base: { name: 'origin/main' }, files: { unpushed: [null, '1'] } })

  commit(origin, { theirs: '1' })
  git(root, 'fetch', '-q')
  git(root, 'switch', '-qc', 'topic', 'origin/main')
  commit(root, { a: '2' })
  const onTopic = await work(root)
  expect(onTopic.files).toEqual({ a: ['1', '2'] })
  expect(onTopic.notes).toEqual([expect.stringContaining('main has 1 commit that HEAD lacks')])
  git(root, 'switch', '-q', '--detach')
  expect((await work(root)).files).toEqual(onTopic.files)
})

test('a project in a folder of its repository has only its own files, with renames and modes', async () => {
  const root = repository({ 'web/old.js': '1\n2\n3\n', 'web/run': '1', 'web/thing': '1', 'api/a': '1' })
  renameSync(join(root, 'web/old.js'), join(root, 'web/new.js'))
  rmSync(join(root, 'web/thing'))
  writeFiles(root, { 'web/new.js': '1\n2\n4\n', 'api/a': '2', 'web/thing/inside': '2' })
  chmodSync(join(root, 'web/run'), 0o775)
  const { edits, notes } = await work(join(root, 'web'))
  expect(notes).toEqual([expect.stringContaining("outside the project's folder: api/a.")])
  expect(edits).toMatchObject([
    { path: 'new.js', renamedFrom: 'old.js' },
    { path: 'old.js', next: null },
    { path: 'run', baseMode: 0o644, mode: 0o755 },
    { path: 'thing', next: null },
    { path: 'thing/inside', base: null },
  ])
})

test('line ends differ only where git would say so', async () => {
  const root = repository({ edited: '1\n2\n', same: '1\n' })
  writeFiles(root, { edited: '1\r\n3\r\n', same: '1\r\n' })
  expect((await work(root)).files.same).toEqual(['1\n', '1\r\n'])
  git(root, 'config', 'core.autocrlf', 'true')
  expect((await work(root)).files).toEqual({ edited: ['1\r\n2\r\n', '1\r\n3\r\n'] })
})

test('an LFS file is its content, and another filter is named and never run', async () => {
  const oid = (text: string) => sha256(bytesOf(text))
  const pointer = (text: string) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${oid(text)}\nsize ${text.length}\n`
  const root = repository({
    '.gitattributes': '*.bin filter=lfs\n*.enc filter=crypt\n',
    'a.bin': pointer('old'),
    'same.bin': pointer('same'),
    'b.enc': '1',
  })
  writeFiles(root, { 'a.bin': 'new', 'same.bin': 'same' })
  await expect(work(root)).rejects.toThrow(/a\.bin.*git lfs fetch/)
  writeFiles(root, { [`.git/lfs/objects/${oid('old').replace(/^(..)(..)/, '$1/$2/$1$2')}`]: 'old' })
  expect((await work(root)).files).toEqual({ 'a.bin': ['old', 'new'] })

  for (const step of ['clean', 'smudge']) git(root, 'config', `filter.crypt.${step}`, 'touch ran')
  writeFiles(root, { 'b.enc': '2' })
  await expect(work(root)).rejects.toThrow(/b\.enc.*"crypt"/)
  expect(readTree(root)).not.toHaveProperty('ran')
})

test('links, submodules and env files are named', async () => {
  const root = repository({ a: '1' })
  writeFiles(root, { a: '2', '.env': 'KEY=1' })
  symlinkSync('a', join(root, 'link'))
  expect(await work(root)).toMatchObject({
    files: { a: ['1', '2'] },
    notes: [expect.stringContaining(': .env, link.')],
  })
  git(root, 'add', 'link')
  await expect(work(root)).rejects.toThrow('link is a symbolic link')

  commit(root)
  mkdirSync(join(root, 'lib'))
  git(root, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},lib`)
  await expect(work(root)).rejects.toThrow('lib is a submodule')
})

test('where there is no old code to compare with, it says why', async () => {
  const root = tempFolder({ a: '1', '.gitignore': 'inner\n', 'inner/b': '1' })
  await expect(work(root)).rejects.toThrow('is not in a git repository')
  git(root, 'init', '-qb', 'main')
  await expect(work(root)).rejects.toThrow('has no commit yet')
  commit(root)
  await expect(work(root, 'since', 'HEAD~1')).rejects.toThrow('A first commit has no old code')
  await expect(work(root, 'since', '--output=x')).rejects.toThrow('git knows no branch')
  await expect(work(join(root, 'inner'))).rejects.toThrow('ignores it')

  git(root, 'switch', '-qc', 'topic')
  commit(root, { a: 'ours' })
  git(root, 'switch', '-q', 'main')
  commit(root, { a: 'theirs' })
  const shallow = cloneOf(root, '--depth=1', '--no-single-branch', '--branch=topic')
  await expect(work(shallow)).rejects.toThrow('This clone is shallow')
  await expect(work(shallow, 'since', 'HEAD~1')).rejects.toThrow('this clone is shallow')

  git(root, 'switch', '-q', 'topic')
  for (const operation of ['merge', 'rebase']) {
    expect(() => git(root, operation, '-q', 'main')).toThrow('Command failed')
    await expect(work(root)).rejects.toThrow(`A ${operation} is in progress`)
    await expect(work(root, 'staged')).rejects.toThrow('merge conflicts in a')
    git(root, operation, '--abort')
  }
})
