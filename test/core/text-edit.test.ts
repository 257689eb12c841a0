import { expect, test } from 'vitest'
import { bytesOf, textOf } from '../../src-main/core/bytes.ts'
import { matchFileStyle } from '../../src-main/core/edits/text-edit.ts'

test.each([
  ['a CRLF file with a BOM', '\uFEFFa\r\nb\r\n', 'é\nb\n', '\uFEFFé\r\nb\r\n'],
  ['text that brings the BOM along', '\uFEFFa\n', '\uFEFFb\n', '\uFEFFb\n'],
  ['CRLF and a BOM offered to a plain file', 'a\nb\n', '\uFEFFa\r\nx\r\n', 'a\nx\n'],
  ['mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\nB\nC\nd\n', 'a\r\nB\nC\r\nd\n'],
  ['lines after an unended last line', 'a\r\nb', 'a\nb\nc', 'a\r\nb\r\nc'],
  ['an empty file', '', 'a\r\n', 'a\r\n'],
  ['a new file', null, 'a\r\n', 'a\r\n'],
])('%s', (_name, original, text, written) => {
  expect(textOf(matchFileStyle(original === null ? null : bytesOf(original), text))).toBe(written)
})

test('a file that is not UTF-8 is refused', () => {
  expect(() => matchFileStyle(Buffer.from('caf\xE9\n', 'latin1'), 'x\n')).toThrow(/not UTF-8/)
})
