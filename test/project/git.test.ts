import { chmodSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { changedPaths, editsInRange, gitPosition } from '../../src-main/project/git.ts'
import { gitIdOf, identifyFolder } from '../../src-main/project/identify.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { commit, git, raw, readable, repository, snapshot } from './support.ts'

test('an id is the same in a clone and after a move, and differs for a sub-folder', async () => {
  const [root, elsewhere] = [repository({ 'app/a': '' }), tempFolder({ 'plain/a': '' })]
  git(elsewhere, 'clone', '-q', root, 'clone')
  commit(root)
  const [original, clone, part, plain] = await Promise.all(
    [root, join(elsewhere, 'clone'), join(root, 'app'), join(elsewhere, 'plain')].map(identifyFolder),
  )
  expect(original.git).toEqual({ commit: git(root, 'rev-parse', 'HEAD').trim(), branch: 'main' })
  const id = await gitIdOf(original.path)
  expect(id).not.toBeNull()
  expect(await gitIdOf(clone.path)).toBe(id)
  expect([null, id]).not.toContain(await gitIdOf(part.path))
  renameSync(join(elsewhere, 'plain'), join(elsewhere, 'moved'))
  expect(await identifyFolder(join(elsewhere, 'moved'))).toMatchObject({
    name: 'moved',
    git: null,
    folderKey: plain.folderKey,
    warning: null,
  })
})

test('a home folder gets a warning; a file or a missing folder is refused', async () => {
  const home = tempFolder({ file: '' })
  vi.stubEnv('HOME', home)
  onTestFinished(() => void vi.unstubAllEnvs())
  expect((await identifyFolder(home)).warning).toContain('your home folder')
  await expect(identifyFolder(join(home, 'file'))).rejects.toThrow('is a file')
  await expect(identifyFolder(join(home, 'none'))).rejects.toThrow('There is no folder')
})

test('a detached head has no branch, and a new repository no position', async () => {
  const [root, empty] = [repository({}), tempFolder()]
  git(root, 'checkout', '-q', '--detach')
  git(empty, 'init', '-q')
  expect((await gitPosition(root)).branch).toBeNull()
  expect(await gitPosition(empty)).toBeNull()
})

function branched() {
  const root = repository({
    'app/a': 'a\n',
    'app/old': 'same\n',
    'app/gone': 'g\n',
    'app/run': 'r\n',
    other: '',
  })
  git(root, 'checkout', '-q', '-b', 'topic')
  writeFiles(root, { 'app/a': 'A\n', 'app/é new': 'n\n', other: 'changed' })
  renameSync(join(root, 'app/old'), join(root, 'app/moved'))
  rmSync(join(root, 'app/gone'))
  chmodSync(join(root, 'app/run'), 0o755)
  commit(root, 'Do it\n\nBecause.')
  git(root, 'checkout', '-q', 'main')
  writeFiles(root, { 'app/later': 'on main\n' })
  commit(root)
  return root
}

test('a range gives what the branch added, and is refused if some of that is outside the project', async () => {
  const top = branched()
  await expect(editsInRange(join(top, 'app'), 'main..topic')).rejects.toThrow(
    'changes other, outside the project',
  )
  git(top, 'checkout', '-q', 'topic')
  writeFiles(top, { other: '' })
  git(top, 'commit', '-qa', '--amend', '--no-edit')
  git(top, 'checkout', '-q', 'main')
  const { edits, title, reason } = await editsInRange(join(top, 'app'), 'main..topic')
  expect([title, reason]).toEqual(['Do it', 'Because.'])
  expect(readable(edits)).toEqual({
    a: ['a\n', 'A\n'],
    gone: ['g\n', null],
    old: ['same\n', null],
    moved: [null, 'same\n'],
    run: ['r\n', 'r\n'],
    'é new': [null, 'n\n'],
  })
  expect(edits).toContainEqual(expect.objectContaining({ path: 'moved', renamedFrom: 'old' }))
  expect(edits).toContainEqual(expect.objectContaining({ path: 'run', baseMode: 0o644, mode: 0o755 }))
})

test('a range follows a checkout that has CRLF', async () => {
  const root = branched()
  writeFiles(root, { 'app/a': 'a\r\n' })
  expect(readable((await editsInRange(root, 'main..topic')).edits)['app/a']).toEqual(['a\r\n', 'A\r\n'])
})

test.each([
  ['binary content keeps its bytes', 'a\n', 'A\0\n\0', ['a\r\n', 'A\0\n\0']],
  ['text that is not UTF-8 gets CRLF too', '\xE9\n', '\xE8\n', ['\xE9\r\n', '\xE8\r\n']],
])('in a checkout that has CRLF, %s', async (_name, stored, next, sides) => {
  const root = repository({ a: raw(stored) })
  writeFiles(root, { a: raw(next) })
  commit(root)
  writeFiles(root, { a: raw(sides[0]) })
  expect(readable((await editsInRange(root, 'HEAD~1..')).edits)).toEqual({ a: sides })
})

test('a range that cannot be a change is refused with the reason', async () => {
  const root = branched()
  await expect(editsInRange(root, 'topic')).rejects.toThrow('is not a range')
  await expect(editsInRange(root, 'main..nope')).rejects.toThrow('named "nope"')
  await expect(editsInRange(root, '--all..main')).rejects.toThrow('named "--all"')
  await expect(editsInRange(root, 'main..main')).rejects.toThrow('changes no file')
  await expect(editsInRange(tempFolder(), 'a..b')).rejects.toThrow('not in a git repository')
  symlinkSync('other', join(root, 'link'))
  commit(root)
  await expect(editsInRange(root, 'HEAD~1..')).rejects.toThrow('link is a symbolic link')
})

test('scopes cover uncommitted work and the commits since a ref', async () => {
  const root = branched()
  writeFiles(root, { 'app/a': 'dirty\n', 'app/new dir/b': '', other: 'dirty' })
  const paths = async (scope) => (await changedPaths(join(root, 'app'), scope)).sort()
  expect(await paths({ kind: 'uncommitted' })).toEqual(['a', 'new dir/b'])
  expect(await paths({ kind: 'since', ref: 'topic' })).toEqual(['a', 'later', 'new dir/b'])
})

test('reading a repository runs none of its configured programs and leaves .git as it was', async () => {
  const [root, marks] = [branched(), tempFolder()]
  const settings = ['core.fsmonitor', 'filter.x.clean', 'diff.external', 'diff.x.textconv', 'core.pager']
  for (const name of settings) git(root, 'config', name, `touch ${join(marks, name)}; cat`)
  writeFiles(root, { '.gitattributes': '* filter=x diff=x\n', 'app/a': 'b\n', 'app/run': 'r\n' })
  const before = snapshot(root)
  await identifyFolder(root)
  await gitIdOf(root)
  await editsInRange(root, 'main..topic')
  expect(await changedPaths(root, { kind: 'since', ref: 'HEAD' })).toEqual(['app/a', '.gitattributes'])
  expect(readdirSync(marks)).toEqual([])
  expect(snapshot(root)).toEqual(before)
  git(root, 'config', '--unset', 'core.fsmonitor')
  git(root, 'status')
  expect(readdirSync(marks), 'plain git does run them').toContain('filter.x.clean')
})
