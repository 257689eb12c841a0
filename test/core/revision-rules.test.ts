import { expect, test } from 'vitest'
import { bytesOf } from '../../src-main/core/bytes.ts'
import { limits } from '../../src-main/core/limits.ts'
import { checkRevision } from '../../src-main/core/revision-rules.ts'

const edit = (path, more = {}) => ({
  path,
  base: bytesOf('a'),
  next: bytesOf('b'),
  baseMode: 0o644,
  mode: 0o644,
  ...more,
})
const checking =
  (edits, commands = []) =>
  () =>
    checkRevision({ edits, commands, git: null, barePatch: null })

test.each([
  ['/src/a.js', 'is absolute'],
  ['C:/src/a.js', 'is absolute'],
  ['../a.js', '".." part'],
  ['src/../../a.js', '".." part'],
  ['src//a.js', 'an empty'],
  ['./a.js', '"."'],
  ['src\\a.js', 'backslash'],
  ['a\nb.js', 'control character'],
  ['.git/config', 'inside .git'],
  ['vendor/lib/.GIT/hooks/pre-commit', 'inside .git'],
  ['.git./config', 'inside .git'],
  ['GIT~1/config', 'inside .git'],
  ['.g\u200Cit/config', 'inside .git'],
])('refuses the path %j', (path, message) => expect(checking([edit(path)])).toThrow(message))

test.each([
  ['a file named twice', [edit('a.js'), edit('a.js')], [], 'more than once'],
  [
    'a file deleted and added',
    [edit('a.js', { next: null }), edit('a.js', { base: null })],
    [],
    'more than once',
  ],
  ['two spellings of a file', [edit('a.js'), edit('A.js')], [], 'more than once'],
  ['half a rename', [edit('b.js', { base: null, renamedFrom: 'a.js' })], [], 'Send both ends'],
  ['a file that never exists', [edit('a.js', { base: null, next: null })], [], 'neither before nor after'],
  ['no edit', [], [], 'changes nothing'],
  ['an edit to the same bytes', [edit('a.js', { next: bytesOf('a') })], [], 'changes nothing'],
  [
    'too many files',
    Array.from({ length: limits.filesInChange + 1 }, (_, i) => edit(`${i}.js`)),
    [],
    '2,001 files',
  ],
  ['too many commands', [], Array(limits.commandsInChange + 1).fill('make'), '51 commands'],
])('refuses %s', (_, edits, commands, message) => expect(checking(edits, commands)).toThrow(message))

test('refuses a file that is too large', () => {
  expect(checking([edit('a.bin', { next: new Uint8Array(limits.fileBytes + 1) })])).toThrow(
    'over the limit of 20 MB',
  )
})

test.each([
  [
    'dot files, spaces and accents',
    [edit('.gitignore'), edit('my docs/café.md'), edit('app/[...slug].ts')],
    [],
  ],
  [
    'a rename that changes only the case',
    [edit('a.js', { next: null }), edit('A.js', { base: null, renamedFrom: 'a.js' })],
    [],
  ],
  ['a new mode alone', [edit('a.sh', { next: bytesOf('a'), mode: 0o755 })], []],
  ['a command alone', [], ['make']],
])('accepts %s', (_, edits, commands) => expect(checking(edits, commands)).not.toThrow())
