import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { alignLines } from '../../src-main/core/edits/align-lines.ts'
import { mergeBytes } from '../../src-main/core/edits/merge.ts'
import { raw, shown } from '../project/support.ts'

const BOM = '\xEF\xBB\xBF'
const merge = (base, ours, theirs) => shown(mergeBytes(raw(base), raw(ours), raw(theirs)))

test.each([
  ['distant lines', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['adjacent lines', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nB\nc\n', 'A\nB\nc\n'],
  ['the same edit, and another', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n'],
  ['the same edit beside another', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nB\nc\n', 'A\nB\nc\n'],
  ['the same insertion beside an edit', 'a\nb\n', 'a\nx\nb\n', 'a\nx\nB\n', 'a\nx\nB\n'],
  [
    'the same insertion among repeats',
    'a\nx\nx\nb\nc\n',
    'a\nx\nx\nx\nb\nC\n',
    'A\na\nx\nx\nx\nb\nc\n',
    'A\na\nx\nx\nx\nb\nC\n',
  ],
  ['an insertion beside an edit', 'a\nb\n', 'a\nx\nb\n', 'a\nB\n', 'a\nx\nB\n'],
  ['a deletion beside an edit', 'a\nb\nc\n', 'a\nc\n', 'a\nb\nC\n', 'a\nC\n'],
  [
    'CRLF and Latin-1',
    'caf\xE9\r\nb\r\nc',
    'caf\xE9\r\nB\r\nc',
    'caf\xE9\r\nb\r\n\xFF',
    'caf\xE9\r\nB\r\n\xFF',
  ],
  ['a new BOM and a new first line', 'a\n', `${BOM}a\n`, 'x\na\n', `${BOM}x\na\n`],
  ['one line, two ways', 'a\nb\n', 'a\nx\n', 'a\ny\n', null],
  ['two insertions at one place', 'a\nb\n', 'a\nx\nb\n', 'a\ny\nb\n', null],
  ['an edit to a deleted line', 'a\nb\nc\n', 'a\nc\n', 'a\nB\nc\n', null],
  ['an insertion inside a deleted block', 'a\nb\nc\nd\n', 'a\nd\n', 'a\nb\nx\nc\nd\n', null],
  ['lines after a dropped last line end', 'a\nb\n', 'a\nb', 'a\nb\nc\n', null],
  ['binary files', '\0\na\nb\n', '\0\nA\nb\n', '\0\na\nB\n', null],
])('%s', (_name, base, ours, theirs, merged) => {
  expect(merge(base, ours, theirs)).toBe(merged)
  expect(merge(base, theirs, ours)).toBe(merged)
})

test('edits to different lines always merge, and lose nothing', async () => {
  const owners = fc.array(
    fc.tuple(fc.constantFrom('ours', 'theirs', 'both', 'none'), fc.constantFrom('', 'new\n')),
    { maxLength: 30 },
  )
  const holds = (plan) => {
    const version = (...sides) =>
      plan
        .map(
          ([owner, extra], i) =>
            `${sides.includes(owner) ? `${owner} ${i}\n${extra && `${i} ${extra}`}` : `line ${i}\n`}gap ${i}\n`,
        )
        .join('')
    expect(merge(version(), version('ours', 'both'), version('theirs', 'both'))).toBe(
      version('ours', 'theirs', 'both'),
    )
  }
  await fc.assert(fc.property(owners, holds), { seed: 1, numRuns: 300 })
})

test('thousands of scattered edits in a large file merge', () => {
  const version = (...marks) =>
    Array.from({ length: 60_000 }, (_, i) => `${marks.includes(i % 10) ? 'new' : 'old'} ${i}\n`).join('')
  expect(merge(version(), version(3), version(4)) === version(3, 4)).toBe(true)
})

test('an alignment turns the old lines into the new', async () => {
  const lines = fc.oneof(
    fc.array(fc.nat(3), { maxLength: 12 }),
    fc.array(fc.nat(600), { minLength: 400, maxLength: 500 }),
  )
  const holds = (before, after) => {
    const result = [...before]
    for (const { start, end, newStart, newEnd } of alignLines(before, after).toReversed()) {
      result.splice(start, end - start, ...after.slice(newStart, newEnd))
    }
    expect(result).toEqual(after)
  }
  await fc.assert(fc.property(lines, lines, holds), { seed: 2, numRuns: 150 })
})
