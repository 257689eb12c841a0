import { expect, test } from 'vitest'
import { keepHunks } from '../../src-main/core/edits/hunks.ts'
import { edit, shown } from '../project/support.ts'

const three = edit('a.txt', 'a\r\n\xE9\r\nc\r\nd\r\ne', 'A\r\n\xE9\r\nd\r\nx\r\ne')

test.each([
  [[0], 'A\r\n\xE9\r\nc\r\nd\r\ne'],
  [[2, 1], 'a\r\n\xE9\r\nd\r\nx\r\ne'],
  [[0, 1, 2], shown(three.next)],
  [[], shown(three.base)],
])('keeps hunks %j and every other byte', (indexes, next) => {
  expect(shown(keepHunks(three, indexes).next)).toBe(next)
})

test('a new or deleted file is one hunk', () => {
  expect(keepHunks(edit('a', null, 'x\n'), []).next).toBeNull()
  expect(keepHunks(edit('a', 'x\n', null), [0]).next).toBeNull()
  expect(shown(keepHunks(edit('a', 'x\n', null), []).next)).toBe('x\n')
})

test('a hunk that is not there is refused', () => {
  expect(() => keepHunks(three, [3])).toThrow('a.txt has 3 hunks')
})
