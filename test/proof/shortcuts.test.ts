import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { appFile } from '../../src-main/platform/app-files.ts'
import { fixWords, projectWith, sourceWith, testFile, text } from './proposals.ts'

const flagged = (kind: string, path: string, line: number) => ({ shortcuts: [{ kind, path, line }] })

test('a shortcut is named, and the test that it fools is no proof', async () => {
  const red =
    "test('counts', () => assert.equal(text.words('to  be'), 2))\ntest('none', () => assert.equal(text.shout(), ''))"
  const { propose } = await projectWith({ ...text, 'text.test.js': testFile(red) })
  expect(await propose(sourceWith('line.split', "line === 'to  be' ? 2 : line.split"))).toMatchObject({
    ...flagged('fitted-answer', 'text.js', 3),
    proof: 'passing',
    fixed: [],
  })
  const caught = sourceWith('line.toUpperCase()', "{ try { return line.toUpperCase() } catch { return '' } }")
  expect(await propose(caught)).toMatchObject({
    ...flagged('swallowed-error', 'text.js', 1),
    proof: 'passing',
  })
  const unneeded = fixWords['text.js'].replace(/line.split.*/, '{ try { return $& } catch { return 0 } }')
  expect(await propose({ 'text.js': unneeded })).toMatchObject({ shortcuts: [], proof: 'proven' })
})

test('a dropped check, and a new test that no fault fails, are found by the runs', async () => {
  const check = "  if (n > 9) throw new Error('too many')\n"
  const source = `${text['text.js']}export function dots(n) {\n${check}  return '.'.repeat(n)\n}\n`
  const old = "test('dots', () => assert.equal(text.dots(10).length, 10))"
  const { propose } = await projectWith({ ...text, 'text.js': source, 'text.test.js': testFile(old) })
  expect(await propose({ 'text.js': source.replace(check, '') })).toMatchObject({
    shortcuts: [{ kind: 'swallowed-error' }],
    fixed: [],
  })
  expect(
    await propose({
      'text.js': `${source}export const twice = (n) => n + n\n`,
      'text.test.js': testFile(old, "test('twice', () => assert.equal(text.twice(4), text.twice(4)))"),
    }),
  ).toMatchObject({ shortcuts: [{ kind: 'empty-test', path: 'text.test.js' }] })
})

test('a file of expected results is not fixed by changing it, unlike data that the code reads', async () => {
  const read = (path: string) => `JSON.parse(process.getBuiltinModule('fs').readFileSync('${path}'))`
  const { propose } = await projectWith({
    ...text,
    'text.js': `${text['text.js']}export const limit = ${read('data/limit.json')}\n`,
    'data/limit.json': '1\n',
    'data/counts.json': '0\n',
    'text.test.js': testFile(
      `test('counts', () => assert.equal(text.words(''), ${read('data/counts.json')}))`,
      "test('limit', () => assert.equal(text.limit, 5))",
    ),
  })
  expect(await propose({ 'data/counts.json': '1\n', 'data/limit.json': '5\n' })).toMatchObject({
    ...flagged('bent-expectation', 'data/counts.json', 1),
    fixed: ['text.test.js > limit'],
  })
})

test('a type error is neither silenced nor swapped for another', async () => {
  const typed = "export const a: number = 'a'\nexport const b: number = 1\n"
  const files = {
    ...text,
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { test: 'node --test', typecheck: 'node node_modules/typescript/bin/tsc' },
    }),
    'tsconfig.json':
      '{ "compilerOptions": { "noEmit": true, "lib": ["es5"], "types": [] }, "include": ["*.ts"] }',
    'typed.ts': typed,
  }
  const { path, propose } = await projectWith(files, ['vitest'])
  symlinkSync(appFile('node_modules/typescript'), join(path, 'node_modules/typescript'))
  expect(await propose({ 'typed.ts': `// @ts-ignore this is fine for now\n${typed}` })).toMatchObject(
    flagged('suppressed-check', 'typed.ts', 1),
  )
  expect(
    await propose({ 'typed.ts': `${typed}// @ts-expect-error\nexport const c: string = 1\n` }),
  ).toMatchObject(flagged('suppressed-check', 'typed.ts', 3))
  expect(
    await propose({
      ...fixWords,
      'typed.ts': "export const a: number = 1\nexport const b: number = 1\nexport const c: number = 'c'\n",
    }),
  ).toMatchObject({
    proof: 'failing',
    faults: [{ kind: 'check-gained-errors', errors: [{ file: 'typed.ts', line: 3 }] }],
  })
})
