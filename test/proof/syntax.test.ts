import { describe, expect, test } from 'vitest'
import { syntaxStage } from '../../src-main/proof/stages/syntax.ts'
import { editsOf } from './edits.ts'
import { fixWords, text, verdictOn } from './proposals.ts'

const faultsOf = (before, after) => syntaxStage(editsOf(before, after), { mask: async (message) => message })

describe('a changed file must parse', () => {
  test.each([
    ['a.js', 'let a\nconsole.log(1)\n', 'let a\nconsole.log(1\n', 2],
    ['a.js', 'if (a) return\nconst b = 1\n', 'if (a) return\nconst b = 1\nconst b = 2\n', 3],
    ['a.tsx', 'const a = <p>{b as C}</p>\n', 'const a = <p>{b as C}</b>\n', 1],
    [
      'a.vue',
      '<p/>\n<script lang="ts">\nlet a: B\n</script>',
      '<p/>\n<script lang="ts">\nlet a: =\n</script>',
      3,
    ],
    ['a.py', 'def f[T]():\n    return 1\n', 'def f[T]():\nreturn 1\n', 2],
    ['a.go', 'package a\nfunc F[T any]() {}', 'package a\nfunc F() { x := }', 2],
    ['A.java', 'record A(int b) {\n  static int c = 1;\n}', 'record A(int b) {\n  static int c = 1\n}', 2],
    ['a.rs', 'fn f() { let Some(a) = b else { return }; }', 'fn f() { let = 1; }', 1],
    ['a.kt', 'fun f() = "${g("(")}"', 'fun f() {\n  g()\n', 1],
    ['a.sh', 'if a; then b; fi\n', 'if a; then b\n', 1],
    ['a.css', 'a { top: 0 }', 'a { top: 0', 1],
    ['a.json', '{\n"a": 1\n}', '{\n"a": 1,\n}', 3],
    ['tsconfig.json', '{ // why\n"a": 1,\n}', '{ // why\n"a": 1\n"b": 2 }', 3],
    ['a.jsonl', '{}\n{}\n', '{}\n{\n', 2],
    ['a.json5', '{a: 1}', '{a: }', 1],
    ['a.yml', 'a: !Ref b\n---\nc: ${{ d }}\n', 'a: 1\n---\nc: ${{ d }}\nc: 2\n', 4],
    ['a.yaml', 'a: &b 1\nc: *b\n', 'a: 1\nc: *b\n', 2],
    ['a.toml', 'a = 9223372036854775807\n', 'a = 1\nb = \n', 2],
    ['pom.xml', '<a>\n<b/>\n</a>', '<a>\n<b>\n</a>', 3],
    ['setup.cfg', '[a]\nb =\n  c\n', '[a]\nb =\nc\n', 3],
  ])('%s', async (path, good, bad, line) => {
    const asSaved = `\uFEFF${good.replaceAll('\n', '\r\n')}`
    expect(await faultsOf({}, { [path]: asSaved })).toEqual([])
    expect(await faultsOf({ [path]: good }, { [path]: bad })).toMatchObject([{ file: path, line }])
    expect(await faultsOf({}, { [path]: bad })).toHaveLength(1)
  })

  test.each([
    ['it did not before', { 'a.js': 'f(' }, { 'a.js': 'g(' }],
    ['it always had comments', { 'a.json': '// a\n{}' }, { 'a.json': '// b\n{}' }],
    [
      'it is a template',
      {},
      { 'a.json': '{"port": {{ port }}}', 'chart/templates/a.yaml': '{{- if .a }}\nb: [\n' },
    ],
    ['it is a fixture', {}, { 'test/fixtures/a.js': 'f(', 'tests/a.toml': '=', 'test/invalid.py': 'def' }],
    ['a test reads it to see it fail', {}, { 'broken.json': '{', 'a.test.js': "load('broken.json')" }],
    ['it is in Flow', {}, { 'a.js': '// @flow\nlet a: ?B' }],
  ])('unless %s', async (_, before, after) => {
    expect(await faultsOf(before, after)).toEqual([])
  })

  test('or a real fix beside it fails, with tests or without', async () => {
    const cut = { ...fixWords, 'broken.js': 'console.log(1\n' }
    const fault = { kind: 'file-unparseable', file: 'broken.js', line: 1 }
    expect(await verdictOn(text, cut)).toMatchObject({ proof: 'failing', faults: [fault] })
    expect(await verdictOn({ 'text.js': text['text.js'] }, cut)).toMatchObject({
      proof: 'failing',
      faults: [fault],
    })
  })
})
