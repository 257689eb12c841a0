import { expect, test } from 'vitest'
import { locateFaults, repairFailures } from '../../../src-main/fixers/repair/repair.ts'
import { nodeTests, openProject, repair, timeLimitMs } from './project.ts'

const beyondTemplates = {
  'lib.js': `exports.double = (n) => n * 2\nexports.slug = (title) => {\n  return title.toLowerCase()\n}\n`,
  'lib.test.js': nodeTests(`test('doubles', () => assert.equal(lib.double(4), 8))
    test('slugs', () => assert.equal(lib.slug('Green Tea'), 'green-tea'))`),
}

test('every other byte stays: a BOM, CRLF and text that is not ASCII', async () => {
  const lib = (operator) =>
    `\uFEFF// Größe 😀\r\nexports.label = (n) => {\r\n  return '№' + (n ${operator} 1)\r\n}\r\n`
  const { edited } = await repair({
    'lib.js': lib('-'),
    'lib.test.js': nodeTests(`test('labels', () => assert.equal(lib.label(4), '№5'))`),
  })
  expect(edited).toEqual({ 'lib.js': lib('+') })
})

test('of several edits that pass it keeps the most natural, and names the others', async () => {
  const { changes } = await repair({
    'lib.js': 'exports.isAdult = (age) => age > 18\n',
    'lib.test.js': nodeTests(
      `test('ages', () => assert.deepEqual([17, 18, 19].map(lib.isAdult), [false, true, true]))`,
    ),
  })
  expect(changes).toHaveLength(1)
  expect(changes[0].title).toBe('Replace > with >= in exports.isAdult')
  expect(changes[0].reason).toMatch(
    /other edits? pass(es)? the same tests: "Replace 18 with 17" at lib\.js:1/,
  )
})

test('a misspelt name that only the tests spell right', async () => {
  const { titles } = await repair({
    'lib.js': 'exports.wieght = (parcel) => parcel.grams\n',
    'lib.test.js': nodeTests(`test('weighs', () => assert.equal(lib.weight({ grams: 3 }), 3))`),
  })
  expect(titles).toEqual(['Correct wieght to weight in lib.js'])
})

test('two bugs in one function give two changes', async () => {
  const { titles, outcome } = await repair({
    'lib.js':
      'exports.price = (cents, member) => {\n  const taxed = cents - 20\n  return member ? taxed * 2 : taxed\n}\n',
    'lib.test.js': nodeTests(`test('guest', () => assert.equal(lib.price(100, false), 120))
      test('member', () => assert.equal(lib.price(100, true), 60))`),
  })
  expect({ titles, outcome }).toEqual({
    titles: ['Replace - with + in exports.price', 'Replace * with / in exports.price'],
    outcome: 'passed',
  })
})

test('an edit that happens to suit one of two failing tests is not a fix', async () => {
  const { kept, edited, summary } = await repair({
    'lib.js': 'exports.fee = (weight) => weight + 2\n',
    'lib.test.js': nodeTests(`test('light', () => assert.equal(lib.fee(3), 6))
      test('heavy', () => assert.equal(lib.fee(10), 55))`),
  })
  expect({ kept, edited }).toEqual({ kept: 0, edited: {} })
  expect(summary).toMatch(/found nothing\. None of its templates fits/)
})

test('a bug beyond the templates does not stop the others, and its line is the first suspect', async () => {
  const { titles, suspects, summary } = await repair({
    ...beyondTemplates,
    'lib.js': beyondTemplates['lib.js'].replace('*', '/'),
  })
  expect(titles).toEqual(['Replace / with * in exports.double'])
  expect(suspects[0]).toMatchObject({ path: 'lib.js', line: 3 })
  expect(summary).toMatch(/found 1 fix, and nothing for the tests that still fail/)
})

test('a wrong test is never edited', async () => {
  const { edited } = await repair({
    'lib.js': 'exports.same = (value) => value\n',
    'test/helper.js': 'exports.expected = (n) => n + 1\n',
    'lib.test.js': nodeTests(
      `test('same', () => assert.equal(lib.same(3), require('./test/helper.js').expected(3) + 7))`,
    ),
  })
  expect(edited).toEqual({})
})

test('a fix that the real checks refuse gives way to the next', async () => {
  const { titles, notes } = await repair(
    {
      'lib.js': 'exports.isAdult = (age) => age > 18\n',
      'style.js': `process.exitCode = Number(require('fs').readFileSync('lib.js', 'utf8').includes('>='))`,
      'lib.test.js': nodeTests(`test('other', () => {})
        test('ages', () => assert.deepEqual([17, 18, 19].map(lib.isAdult), [false, true, true]))`),
    },
    { test: 'node style.js && node --test' },
  )
  expect(notes).toMatchObject([{ text: 'Dropped "Replace > with >= in exports.isAdult"' }])
  expect(titles).toEqual(['Replace 18 with 17 in exports.isAdult'])
})

test('locating alone edits nothing, and a search with no time says so', async () => {
  const { editSession, files } = await openProject(beyondTemplates)
  expect((await locateFaults(editSession, { files, timeLimitMs }))[0]).toMatchObject({
    path: 'lib.js',
    line: 3,
  })
  expect(await repairFailures(editSession, { files, timeLimitMs: 0 })).toMatchObject({
    tried: 0,
    summary: expect.stringContaining('ran out of time'),
  })
  expect(await editSession.workspace.edits()).toEqual([])
})

test('cancelling ends the search', async () => {
  const stop = new AbortController()
  const { editSession, files } = await openProject(beyondTemplates, { signal: stop.signal })
  const progress = ({ done }) => done && stop.abort(new Error('Cancelled by the test'))
  await expect(repairFailures({ ...editSession, progress }, { files, timeLimitMs })).rejects.toThrow(
    'Cancelled by the test',
  )
})
