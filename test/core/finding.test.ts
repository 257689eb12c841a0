import { expect, test } from 'vitest'
import { worstFirst } from '../../src-main/core/finding.ts'

test('the worst findings sort first, and equal ones keep their order', () => {
  const findings = ['low', 'high', 'critical', 'medium', 'high'].map((severity, line) => ({ severity, line }))
  expect(findings.toSorted(worstFirst).map(({ line }) => line)).toEqual([2, 1, 4, 3, 0])
})
