// Whatever git is set to do, the edits are those that a checkout would make, or a refusal names the file.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { sha256 } from '../../src-main/core/bytes.ts'
import { editsInRange } from '../../src-main/project/git.ts'
import { readPatch } from '../../src-main/project/patch-read.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { commit, git, raw, readable, repository, run } from './support.ts'

/** Commits what `change` does to a branch, and returns to main. */
function onTopic(root, change) {
  git(root, 'checkout', '-q', '-b', 'topic')
  if (typeof change === 'function') change()
  else writeFiles(root, change)
  commit(root)
  git(root, 'checkout', '-q', 'main')
  return root
}

const diffOf = (root, ...flags) => git(root, 'diff', ...flags, 'main', 'topic')
const fromPatch = async (root, patch = diffOf(root)) => readable((await readPatch(raw(patch), root)).edits)
const fromRange = async (root) => readable((await editsInRange(root, 'main..topic')).edits)

describe.each([
  ['a patch', fromPatch],
  ['a range', fromRange],
])('%s', (_name, take) => {
  test('gives the content of LFS files, or names the one that this clone lacks', async () => {
    const pointer = (text) =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(text)}\nsize ${text.length}\n`
    const objectOf = (text) => `.git/lfs/objects/${sha256(text).replace(/^(..)(..)/, '$1/$2/$&')}`
    const root = repository({ '.gitattributes': '*.bin filter=lfs -text\n', 'a.bin': pointer('old\0') })
    onTopic(root, {
      'a.bin': pointer('new\0'),
      'art/.gitattributes': '*.psd filter=lfs\n',
      'art/b.psd': pointer('b'),
    })
    writeFiles(root, { 'a.bin': 'old\0', [objectOf('new\0')]: 'new\0' })
    await expect(take(root)).rejects.toThrow('art/b.psd is kept in Git LFS')
    writeFiles(root, { [objectOf('b')]: 'b' })
    expect(await take(root)).toMatchObject({ 'a.bin': ['old\0', 'new\0'], 'art/b.psd': [null, 'b'] })
  })

  test('names a file that a smudge filter would rewrite, and takes one that is only cleaned', async () => {
    const root = onTopic(repository({ '.gitattributes': '*.key filter=rot\n' }), { 'a.key': 'nop\n' })
    git(root, 'config', 'filter.rot.clean', 'tr a-m n-z')
    expect(await take(root)).toEqual({ 'a.key': [null, 'nop\n'] })
    git(root, 'config', 'filter.rot.smudge', 'tr n-z a-m')
    await expect(take(root)).rejects.toThrow('a.key through the filter "rot"')
  })

  test('gives line ends as a checkout would', async () => {
    const root = repository({ '.gitattributes': '*.bat eol=crlf\n*.sh eol=lf\n', 'a.txt': 'a\n' })
    onTopic(root, { 'a.txt': 'A\n', 'b.bat': 'b\r\n', 'c.sh': 'c\n', 'd.txt': 'd\n' })
    expect(await take(root)).toMatchObject({ 'b.bat': [null, 'b\r\n'], 'd.txt': [null, 'd\n'] })
    git(root, 'config', 'core.autocrlf', 'true')
    writeFiles(root, { 'a.txt': 'a\r\n' })
    expect(await take(root)).toMatchObject({
      'a.txt': ['a\r\n', 'A\r\n'],
      'c.sh': [null, 'c\n'],
      'd.txt': [null, 'd\r\n'],
    })
  })

  test('keeps a commit that only changes line ends', async () => {
    const root = onTopic(repository({ a: 'a\r\n' }), { '.gitattributes': '* text=auto\n', a: 'a\n' })
    expect((await take(root)).a).toEqual(['a\r\n', 'a\n'])
  })
})

test('a submodule bump is refused in every format, even where git is told to overlook it', async () => {
  const root = repository({ a: 'a\n' })
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repository({ f: '1\n' }), 'lib')
  commit(root)
  onTopic(root, () => {
    writeFiles(root, { a: 'A\n', 'lib/f': '2\n' })
    commit(join(root, 'lib'))
  })
  for (const format of ['short', 'log', 'diff'])
    await expect(fromPatch(root, diffOf(root, `--submodule=${format}`))).rejects.toThrow('lib is a submodule')
  git(root, 'config', '--file=.gitmodules', 'submodule.lib.ignore', 'all')
  await expect(fromRange(root)).rejects.toThrow('lib is a submodule')
})

test('a file that a diff driver shows is refused, unless the patch is its true change', async () => {
  const root = repository({ '.gitattributes': '*.json diff=json\n', a: 'a\n', z: 'z\n' })
  writeFiles(root, { 'm.json': '1\nkeep\n' })
  commit(root)
  onTopic(root, { a: 'A\n', 'm.json': '2\nkeep\nsecret\n', z: 'Z\n' })
  git(root, 'config', 'diff.json.textconv', 'grep -v secret')
  await expect(fromPatch(root)).rejects.toThrow('shows m.json as a diff driver converts it')
  expect((await fromPatch(root, diffOf(root, '--no-textconv')))['m.json'][1]).toBe('2\nkeep\nsecret\n')
  git(root, 'config', 'diff.json.command', 'echo changed')
  await expect(fromPatch(root)).rejects.toThrow(/"changed m.json .* is no part of a diff/)
  await expect(fromPatch(root, git(root, 'diff', 'main', 'topic', 'm.json', 'z'))).rejects.toThrow(
    'printed for m.json',
  )
})

describe('a patch for a project inside a repository', () => {
  const files = {
    'package.json': 'x\ntop\n',
    'docs/a': '',
    'pk/web/package.json': 'x\nweb\n',
    'pk/web/a': 'a\n',
    'pk/api/a': 'a\n',
  }
  const inWeb = (change, ...flags) => {
    const web = join(onTopic(repository(files), change), 'pk/web')
    return fromPatch(web, diffOf(web, ...flags))
  }

  test.each([
    ['pk/api/new', { 'pk/web/a': 'A\n', 'pk/api/new': 'n\n' }],
    ['pk/api/a', { 'pk/api/a': 'A\n' }],
    ['docs/new', { 'docs/new': 'n\n' }],
    ['package.json', { 'package.json': 'new\nx\ntop\n' }],
  ])('is refused when it changes %s', async (path, change) => {
    await expect(inWeb(change, '-U0')).rejects.toThrow(
      `changes ${path}, outside the project, which is pk/web/`,
    )
  })

  test.each([['--no-prefix'], ['--relative']])('is taken with %s', async (flag) => {
    const change = { 'pk/web/package.json': 'x\nWEB\n', 'pk/web/docs/new': 'n\n' }
    expect(await inWeb(change, flag)).toEqual({
      'package.json': ['x\nweb\n', 'x\nWEB\n'],
      'docs/new': [null, 'n\n'],
    })
  })
})

test('what git leaves out of a patch is named', async () => {
  const root = onTopic(repository({ a: 'a\n' }), { a: 'A\n', 'new image': '\0', empty: '' })
  await expect(fromPatch(root)).rejects.toThrow('the binary file new image differs')
  await expect(fromPatch(root, diffOf(root, '--color'))).rejects.toThrow('colour codes')
  expect(await fromPatch(root, git(root, 'diff', '--abbrev=4', 'main', 'topic', '--', 'empty'))).toEqual({
    empty: [null, ''],
  })
  writeFiles(root, { a: 'other\n' })
  commit(root)
  expect(() => git(root, 'merge', 'topic')).toThrow('git')
  await expect(fromPatch(root, git(root, 'diff'))).rejects.toThrow('diff of a merge in a.')
  await expect(fromPatch(root, git(root, 'diff', '--cached', '--binary'))).rejects.toThrow(
    'a has a merge conflict',
  )
})

test.each([
  ['-u', 'differences in new/sub are not there'],
  ['-ru --no-dereference', 'new/z is a symbolic link'],
])('what diff %s leaves out is named', async (flags, message) => {
  const both = tempFolder({ 'old/a': '1\n', 'new/a': '2\n', 'old/sub/b': '1\n', 'new/sub/b': '2\n' })
  fs.symlinkSync('a', join(both, 'old/z'))
  fs.symlinkSync('sub/b', join(both, 'new/z'))
  const patch = run(both, 'sh', ['-c', `LC_ALL=C diff ${flags} old new || true`])
  await expect(fromPatch(join(both, 'old'), patch)).rejects.toThrow(message)
})
