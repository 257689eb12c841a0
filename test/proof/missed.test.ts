import { expect, test } from 'vitest'
import { enclosingNames } from '../../src-main/languages/enclosing-names.ts'
import { counts, projectWith, shouts, sourceWith, testFile, text } from './proposals.ts'

const empty = "test('counts nothing', () => {\n  assert.equal(text.words(''), 0)\n})"

test('a failing test is held against a change to the code that it calls, and no other', async () => {
  const { propose } = await projectWith({ ...text, 'text.test.js': testFile(shouts, counts, empty) })
  const wrongFix = await propose(sourceWith("line.split(' ')", "line.trim().split(' ')"))
  expect(wrongFix).toMatchObject({ proof: 'passing', missed: ['text.test.js > counts nothing'] })
  const elsewhere = await propose(sourceWith('line.toUpperCase()', 'line.trim().toUpperCase()'))
  expect(elsewhere).toMatchObject({ proof: 'passing', missed: [] })
})

test.each([
  ['export function total(\n  items,\n) {\n  if (items) {\n    const sum = 0', ['total']],
  ['class Cart {\n  add = async (item) => {\n    return 1', ['add']],
  ['class Cart:\n    def add(self):\n\n        for x in y:\n            pass', ['add']],
  ['func (c *Cart) Add(n int) {\n\tc.n += n', ['Add']],
  ['class Cart {\n  public int size(int n) throws Oops {\n    while (n > 0) {\n      n--;', ['size']],
  ['import a from "a"\nconst RATE = 0.2', ['RATE']],
])('the last line of %j is part of %j', (source, names) => {
  const lines = source.split('\n')
  expect(enclosingNames(lines, lines.length)).toEqual(names)
})
