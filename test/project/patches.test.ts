import * as fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { unifiedDiff } from '../../src-main/core/edits/unified-diff.ts'
import { applyEdits } from '../../src-main/project/apply.ts'
import { readPatch } from '../../src-main/project/patch-read.ts'
import { mailPatch } from '../../src-main/project/patch-write.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { commit, edit, git, raw, readable, repository, run, shown, snapshot } from './support.ts'

const BOM = '\xEF\xBB\xBF'
const numbered = (word) => Array.from({ length: 30 }, (_, i) => `${word} ${i}\n`).join('')
const image = (mark) => raw(`\0${numbered('pixel').repeat(3)}${mark}\xFF`)
const tree = (root) => snapshot(root, { skip: '.git' })

const oldFiles = {
  'src/a b.js': numbered('a'),
  'é"q.txt': 'x\n',
  'crlf.txt': raw(`${BOM}one\r\ntwo\r\n`),
  'latin.txt': raw('caf\xE9\n'),
  'unended.txt': 'a\nb',
  'moved.txt': numbered('moved'),
  'gone.sql': '-- a/comment\n',
  'run.sh': 'echo\n',
  'image.bin': image('old'),
}

function changeEverything(root) {
  fs.rmSync(join(root, 'gone.sql'))
  fs.rmSync(join(root, 'moved.txt'))
  fs.chmodSync(join(root, 'run.sh'), 0o755)
  writeFiles(root, {
    'src/a b.js': numbered('a').replace('a 1\n', '').replace('a 25\n', '++ b/x\n'),
    'src/copy.js': `${numbered('a')}more\n`,
    'é"q.txt': 'y',
    'crlf.txt': raw(`${BOM}ONE\r\ntwo\r\n`),
    'latin.txt': raw('th\xE9\n'),
    'unended.txt': 'a\nb\n',
    'new dir/moved.txt': numbered('moved').replace('moved 3\n', ''),
    'empty.txt': '',
    'image.bin': image('new'),
  })
}

async function patchedTree(patch) {
  const root = tempFolder(oldFiles)
  await applyEdits(tempFolder(), root, 'id', (await readPatch(raw(patch), root)).edits)
  return tree(root)
}

describe('a patch of every kind of change', () => {
  const crlf = (patch) => patch.replaceAll('\n', '\r\n')
  test.each([
    ['git diff', ['diff', '--cached', '-C'], String],
    ['no prefixes', ['diff', '--cached', '--no-prefix'], String],
    [
      'other prefixes, raw names',
      ['-c', 'diff.mnemonicPrefix=true', '-c', 'core.quotePath=false', 'diff', '--cached'],
      String,
    ],
    ['no context or renames', ['diff', '--cached', '-U0', '--no-renames'], String],
    ['saved with CRLF and a BOM', ['diff', '--cached'], (patch) => BOM + crlf(patch)],
    [
      'pasted in a message',
      ['diff', '--cached'],
      (patch) => `Try this:\n\n\`\`\`diff\n${patch}\`\`\`\n\n- thanks\n`,
    ],
  ])('%s', async (_name, args, save) => {
    const root = repository(oldFiles)
    changeEverything(root)
    git(root, 'add', '-A')
    expect(await patchedTree(save(git(root, ...args, '--binary')))).toEqual(tree(root))
  })

  test.each([
    ['as written', String],
    ['saved with CRLF', crlf],
  ])('a series of mails, %s', async (_name, save) => {
    const root = repository(oldFiles)
    const title = `Répare ${'a long title '.repeat(8)}voilà`
    changeEverything(root)
    commit(root, `${title}\n\nFirst reason.`)
    fs.renameSync(join(root, 'new dir/moved.txt'), join(root, 'new dir/again.txt'))
    writeFiles(root, { 'unended.txt': 'a\nb\nc\n' })
    commit(root, 'Second')
    const patch = save(git(root, 'format-patch', '--stdout', '-2'))
    expect(await patchedTree(patch)).toEqual(tree(root))
    const read = await readPatch(raw(patch), tempFolder(oldFiles))
    expect(read).toMatchObject({ title, reason: 'First reason.\n\nSecond', bare: false })
    expect(read.edits).toContainEqual(
      expect.objectContaining({ path: 'new dir/again.txt', renamedFrom: 'moved.txt' }),
    )
  })

  test('exported, it goes through git am and reads back', async () => {
    const [changed, target] = [repository(oldFiles), repository(oldFiles)]
    changeEverything(changed)
    git(changed, 'add', '-A')
    const { edits } = await readPatch(raw(git(changed, 'diff', '--cached', '--binary')), target)
    const reason =
      'From: me\nWhy = this.\n---\ndiff --git a/run.sh b/run.sh\n--- a/run.sh\n+++ b/run.sh\n@@ -1 +1 @@\n-echo\n+smuggled'
    for (const chosen of [edits.filter(({ path }) => path !== 'crlf.txt'), edits]) {
      const mail = mailPatch({
        title: 'Répare\nit',
        reason,
        author: 'Zoë, Lead',
        date: '2026-01-02T03:04:05Z',
        digest: 'abc',
        edits: chosen,
      })
      git(target, 'reset', '-q', '--hard', git(target, 'rev-list', '--max-parents=0', 'HEAD').trim())
      const again = await readPatch(Buffer.from(mail), target)
      expect([again.title, readable(again.edits)]).toEqual(['Répare it', readable(chosen)])
      git(target, 'am', '-q', join(tempFolder({ mail }), 'mail'))
      const log = git(target, 'log', '-1', '--format=%s|%an|%at|%(trailers:key=Countersign-Digest,valueonly)')
      expect(Buffer.from(log, 'latin1').toString().trim()).toBe('Répare it|Zoë, Lead|1767323045|abc')
    }
    expect(tree(target)).toEqual(tree(changed))
  })
})

test('diff -ruN, with its timestamps and its two folders', async () => {
  const both = tempFolder({
    'old/src/a b': '1\n',
    'old/gone': 'g\n',
    'new/src/a b': '2\n',
    'new/src/fresh': 'f\n',
  })
  const diff = (flags) => raw(run(both, 'sh', ['-c', `TZ=EST5 diff ${flags} old new || true`]))
  const { edits } = await readPatch(diff('-ruN'), join(both, 'old'))
  expect(readable(edits)).toEqual({
    gone: ['g\n', null],
    'src/a b': ['1\n', '2\n'],
    'src/fresh': [null, 'f\n'],
  })
  await expect(readPatch(diff('-ru'), join(both, 'old'))).rejects.toThrow('diff -ruN')
})

const HUNK = '@@ -1,2 +1,2 @@\n-a\n+A\n b\n'
const headed = (hunks) => `--- a/f\n+++ b/f\n${hunks}`

test.each([
  ['no prefixes', `--- f\n+++ f\n${HUNK}`, 'a\nb\n', 'A\nb\n'],
  [
    'a backup as the old name',
    `--- f.orig\t2026-01-01 10:00:00\n+++ ./f  2026-01-01 10:00:01\n${HUNK}`,
    'a\nb\n',
    'A\nb\n',
  ],
  ['an offset', headed(HUNK), 'x\ny\na\nb\n', 'x\ny\nA\nb\n'],
  ['an LF patch on a CRLF file with a BOM', headed(HUNK), `${BOM}a\r\nb\r\n`, `${BOM}A\r\nb\r\n`],
  ['a CRLF patch on a CRLF file', headed(HUNK).replaceAll('\n', '\r\n'), 'a\r\nb\r\n', 'A\r\nb\r\n'],
  ["a CRLF file's patch on an LF file", headed('@@ -1,2 +1,2 @@\n-a\r\n+A\r\n b\r\n'), 'a\nb\n', 'A\nb\n'],
  ['a patch that changes line ends', headed('@@ -1 +1 @@\n-a\r\n+a\n'), 'a\r\n', 'a\n'],
  ['a line above the BOM', headed('@@ -0,0 +1 @@\n+x\n'), `${BOM}a\r\n`, `${BOM}x\r\na\r\n`],
  ['no last line end in the patch', headed(HUNK).trimEnd(), 'a\nb\n', 'A\nb\n'],
  ['blank context that an editor trimmed', headed('@@ -1,3 +1,3 @@\n\n-a\n+A\n'), '\na\n\n', '\nA\n\n'],
])('%s', async (_name, patch, before, after) => {
  expect(readable((await readPatch(raw(patch), tempFolder({ f: raw(before) }))).edits)).toEqual({
    f: [before, after],
  })
})

const create = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`

test.each([
  ['', 'No diff was found'],
  [Buffer.from(headed(HUNK), 'utf16le').toString('latin1'), 'save it as UTF-8'],
  [headed('@@ -1,9 +1,9 @@\n-a\n'), 'Line 5 of the patch: it ends in the middle'],
  [headed('@@ -1 +1 @@\n-a\n+A\n+lost\n'), 'number of lines'],
  [headed('@@ @@\n-a\n+A\n'), 'should be here'],
  [headed('@@ -1 +1 @@\n-q\n+Q\n'), 'line 1 of f does not match'],
  [headed('@@ -1 +1 @@\n-q\n+b\n'), 'in the file already'],
  [headed('@@ -9 +9 @@\n-a\n+A\n'), 'several other places'],
  [headed('@@ -1 +1 @@\n-a\n+a\n'), 'leaves every file as it is'],
  [`--- a/none\n+++ b/none\n${HUNK}`, 'needs none, which is not in the project'],
  ['--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n', 'holds more than the patch shows'],
  ['--- a/link\n+++ /dev/null\n@@ -1,3 +0,0 @@\n-a\n-b\n-a\n', 'link is a symbolic link'],
  [create('f'), 'exists already'],
  [create('../x'), 'outside the project'],
  [create('.git/hooks/pre-commit'), 'inside .git'],
  [`diff --git a/l b/l\nnew file mode 120000\n${create('l')}`, 'l is a symbolic link'],
  [`diff --git a/f b/f\nindex 1..2 160000\n${headed(HUNK)}`, 'f is a submodule'],
  ['diff --git a/f b/f\nindex 1..2 100644\nBinary files a/f and b/f differ\n', 'git diff --binary'],
  ['diff --git a/n b/n\nnew file mode 100644\nindex 0000000..1234567\n', 'the lines of n are missing'],
  ['diff --git a/n b/n\nnew file mode 100644\nGIT binary patch\nliteral 3\nAxxxxx\n', 'damaged'],
])('refuses %j', async (patch, message) => {
  const root = tempFolder({ f: 'a\nb\na\n' })
  fs.symlinkSync('f', join(root, 'link'))
  await expect(readPatch(raw(patch), root)).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringContaining(message),
  })
})

test('limits are refused before any file is read', async () => {
  const many = Array.from({ length: 2001 }, (_, i) => create(i)).join('')
  await expect(readPatch(raw(many), null)).rejects.toThrow('at most 2,000 files')
  await expect(readPatch(new Uint8Array(21 * 1024 * 1024), null)).rejects.toThrow('over the 20 MB limit')
})

test('paths come out as the real target, and relative to a project inside a repository', async () => {
  const top = repository({ 'app/prod/f': 'a\nb\n' })
  fs.symlinkSync('prod', join(top, 'app/alias'))
  for (const path of ['alias/f', 'app/prod/f']) {
    const { edits } = await readPatch(raw(`--- a/${path}\n+++ b/${path}\n${HUNK}`), join(top, 'app'))
    expect(edits.map((each) => each.path)).toEqual(['prod/f'])
  }
})

test('without a project, a patch is read against base files or shows only its own lines', async () => {
  const patch = raw(`${headed(HUNK)}diff --git a/x b/y\nsimilarity index 100%\nrename from x\nrename to y\n`)
  const [bare, based] = [
    await readPatch(patch, null),
    await readPatch(patch, null, { f: 'a\nb\nc\n', x: 'x' }),
  ]
  expect([bare.bare, readable(bare.edits)]).toEqual([
    true,
    { f: ['a\nb\n', 'A\nb\n'], x: ['', null], y: [null, ''] },
  ])
  expect([based.bare, readable(based.edits)]).toEqual([
    false,
    { f: ['a\nb\nc\n', 'A\nb\nc\n'], x: ['x', null], y: [null, 'x'] },
  ])
  await expect(readPatch(patch, null, { f: 'a\nb\n' })).rejects.toThrow(
    'needs x, which is not in the base files',
  )
  await expect(readPatch(raw(create('../x')), null)).rejects.toThrow('outside the project')
})

test('any text edit survives being written as a diff and read again', async () => {
  const piece = fc.constantFrom(
    'a\n',
    'a\n',
    'b\r\n',
    '\n',
    '-- x\n',
    '++ x\n',
    '@@ -1 +1 @@\n',
    '\\ y\n',
    '\r',
    'z',
    BOM,
  )
  const text = fc.array(piece, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join(''))
  const root = tempFolder()
  const holds = async (before, after) => {
    fc.pre(before !== after)
    writeFiles(root, { f: raw(before) })
    const { edits } = await readPatch(Buffer.from(unifiedDiff([edit('f', before, after)])), root)
    expect(shown(edits[0].next)).toBe(after)
  }
  await fc.assert(fc.asyncProperty(text, text, holds), { seed: 4, numRuns: 200 })
})
