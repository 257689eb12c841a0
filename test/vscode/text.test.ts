import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { digestOfText, movedLines } from '../../src-vscode/editor/moved-lines.ts'
import { asMarkdown, oneLine, withoutLinks } from '../../src-vscode/text.ts'

const pieces = [
  '[a]',
  '(command:x)',
  '![a]',
  '(http://a.test)',
  '<img src=x>',
  '$(',
  'bug)',
  'www.a.test',
  '`',
  '\\',
]
const markup = fc
  .array(fc.constantFrom(...pieces, '*', '# ', '1. ', '    ', '\n', '\r', ']', '(', '$', 'a'))
  .map((parts) => parts.join(''))

test('whatever someone wrote is no link, image or icon', async () => {
  await fc.assert(
    fc.property(markup, (text) => {
      const html = marked.parse(asMarkdown(text), { async: false })
      expect(html.replaceAll(/<\/?p>/g, '')).not.toContain('<')
      expect(withoutLinks(text)).not.toContain('](')
      expect(oneLine(text)).not.toMatch(/\$\(|[\r\n]/)
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('it still reads as it was written', () => {
  expect(marked.parse(asMarkdown('a[0] *could* be <b>'))).toBe('<p>a[0] *could* be &lt;b&gt;</p>\n')
  expect(withoutLinks('calls[0](1)').replace('\u200b', '')).toBe('calls[0](1)')
})

test.each([
  ['a line put above', 'new\na\nb\nc', [2, 3, 4]],
  ['an edited line', 'a\nb!\nc', [1, 2, 3]],
  ['a removed line', 'a\nc', [1, undefined, 2]],
  ['two lines made one', 'ab\nc', [1, undefined, 2]],
  ['other line ends', '\uFEFFa\r\nb\r\nc', [1, 2, 3]],
])('marks follow their lines through %s', (_, now, places) => {
  const moved = movedLines('a\nb\nc', now)
  expect([1, 2, 3].map((line) => moved.get(line))).toEqual(places)
})

test('a BOM and CRLF do not make marks stale, and an edit does', () => {
  expect(digestOfText('\uFEFFa\r\nb\r\n')).toBe(digestOfText('a\nb\n'))
  expect(digestOfText('a\nb \n')).not.toBe(digestOfText('a\nb\n'))
})
