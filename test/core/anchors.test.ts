import { expect, test } from 'vitest'
import { AnchoredText } from '../../src-main/core/anchors.ts'

/** `>` marks the anchored line before the edit, and where it should be found afterwards. */
const cases = {
  'an equal line in a function above': ['f() {\n>  go(x)\n}', 'g() {\n  go(x)\n}\nf() {\n>  go(x)\n}'],
  'an equal line in the same function': [
    'def f():\n  check(x)\n>  go(x)\n  done()',
    'def f():\n  go(x)\n  check(x)\n>  go(x)\n  done()',
  ],
  'functions that change places': [
    'f() {\n>  go(x)\n}\ng() {\n  go(x)\n}',
    'g() {\n  go(x)\n}\nf() {\n>  go(x)\n}',
  ],
  'a new parameter, and CRLF': [
    'f(x) {\n>  go(x)\n}',
    'g(x) {\r\n  go(x)\r\n}\r\nf(x, y) {\r\n>  go(x)\r\n}',
  ],
  'a renamed function': ['f() {\n  check(x)\n>  go(x)\n}', 'g() {\n  check(x)\n>  go(x)\n}'],
  'a new block round it': ['f() {\n>  go(x)\n}', 'f() {\n  if (x) {\n>    go(x)\n  }\n}'],
  'new neighbours': ['a = 1\n>go(x)', 'b = 2\nc = 3\n>go(x)'],
  'no edit among lines that are all alike': [`${'go(x)\n'.repeat(6)}>${'go(x)\n'.repeat(6)}`],
  'its twin alone left': [
    'class A {\n  f() {\n>    go(x)\n  }\n  g() {\n    go(x)\n  }\n}',
    'class A {\n  g() {\n    go(x)\n  }\n}',
  ],
  'the line edited': ['f() {\n>  go(x)\n}', 'f() {\n  go(y)\n}'],
}

const marked = (text: string) => text.split('\n').findIndex((line) => line.startsWith('>')) + 1 || null
const read = (text: string) => new AnchoredText(text.replace(/^>/m, ''))

test.each(Object.entries(cases))('an anchor holds with %s', (_name, [before, after = before]) => {
  expect(read(after).find(read(before).anchorAt(marked(before)))).toBe(marked(after))
})
