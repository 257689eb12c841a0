import { expect, test } from 'vitest'
import { partsOf } from '../../../src-main/fixers/agent/line-fixer/parts.ts'

test.each([
  ['one edit', '  return a - b', 'return a + b', ['  return a + b']],
  ['an added word', '\tsum(a)', 'return sum(a)', ['\treturn sum(a)']],
  ['a word added after a bracket', 'f(load())', 'f(await load())', ['f(await load())']],
  ['a removed word', '  await sum(a)', 'sum(a)', ['  sum(a)']],
  ['only spacing and quotes', "f(a, 'x')", 'f( a,"x" )', []],
  ['an edit among changed quotes', "if (a !== 'x')", 'if(a === "x")', ["if (a === 'x')"]],
  [
    'two edits',
    'if (a >= b && c)',
    'if (a > b || c)',
    ['if (a > b && c)', 'if (a >= b || c)', 'if (a > b || c)'],
  ],
  ['a rewrite', 'f(a, b, c, d)', 'f(e, g, h, i)', ['f(e, g, h, i)']],
])('%s', (_, original, answer, parts) => {
  expect(partsOf(original, answer)).toEqual(parts)
})
