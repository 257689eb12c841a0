import { expect, test } from 'vitest'
import { emptyReading } from '../../src-main/runners/reading.ts'
import { mergeReadings, pathShortener } from '../../src-main/runners/results.ts'

test.each([
  ['at f (/app/src/a.js:1:2)', 'at f (src/a.js:1:2)'],
  ['at file:///home/caf%C3%A9%20(1)/a.js:3', 'at a.js:3'],
  ['rootdir: /home/café (1)', 'rootdir: .'],
  [
    'src/app/page.js and /apple/a.js and http://host/app/',
    'src/app/page.js and /apple/a.js and http://host/app/',
  ],
])('only whole paths are shortened in %s', (text, shortened) => {
  expect(pathShortener(['/home/café (1)', '/app'])(text)).toBe(shortened)
})

test('a test at the top of a Go module goes by its name alone', () => {
  const tests = ['.', 'cart'].map((file) => ({ name: 'TestAdd', file, status: 'passed' }))
  const merged = mergeReadings([{ ...emptyReading('go'), tests }], { roots: [], exitCode: 0, output: '' })
  expect(merged.tests.map(({ id }) => id)).toEqual(['TestAdd', 'cart > TestAdd'])
})
