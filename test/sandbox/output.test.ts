import { expect, test } from 'vitest'
import { recordOutput } from '../../src-main/sandbox/output.ts'

const longLine = 'secret'.repeat(200_000)

test.each([
  ['a line feed', `${longLine}\r\nlast`, 'last'],
  ['a carriage return', `${longLine}\rlast\r\n`, 'last\r\n'],
  ['nothing', longLine, ''],
])('no part is left of a line that is cut, and that ends in %s', (_, flood, end) => {
  const shown: string[] = []
  const output = recordOutput((data) => shown.push(data))
  output.add('first\r\n'.repeat(100_000))
  output.add(flood)
  output[Symbol.dispose]()
  expect(shown.at(-1)).toBe(`\r\n… too much output to show …\r\n${end}`)
  expect(output.text().split(' characters left out …\n')[1]).toBe(end.replace('\r', ''))
})
