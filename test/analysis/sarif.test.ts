import { expect, test } from 'vitest'
import { toSarif } from '../../src-main/analysis/sarif.ts'
import type { Finding } from '../../src-main/core/finding.ts'

const finding: Finding = {
  id: 'a1',
  path: 'src/my app/[id]#é.js',
  line: 3,
  column: 5,
  endLine: 3,
  endColumn: 9,
  rule: 'no-eval',
  category: 'security',
  severity: 'high',
  message: 'See [this](https://elsewhere.example)',
  why: 'It runs code.',
  source: 'oxlint',
}

test('a finding becomes a result that points at its rule and its place', () => {
  const dismissed = { reason: 'Checked above', actor: 'lead', at: '' }
  const fromModel: Finding = {
    ...finding,
    id: 'b2',
    rule: 'slow',
    category: 'quality',
    severity: 'low',
    why: '',
    column: 0,
    endLine: 0,
    dismissed,
  }
  const { version, runs } = toSarif([fromModel, finding, { ...finding, id: 'c3' }], '1.2.3')
  const { tool, results } = runs[0]!

  expect(version).toBe('2.1.0')
  expect(tool.driver).toMatchObject({
    version: '1.2.3',
    rules: [
      {
        id: 'no-eval',
        help: { text: 'It runs code.' },
        properties: { tags: ['security'], 'security-severity': '8.0' },
      },
      { id: 'slow', fullDescription: { text: finding.message } },
    ],
  })
  expect(results.map(({ ruleIndex, level }) => [ruleIndex, level])).toEqual([
    [0, 'error'],
    [0, 'error'],
    [1, 'note'],
  ])
  expect(results[0]?.message.text).toBe(String.raw`See \[this\](https://elsewhere.example)`)
  expect(results[0]?.locations[0]?.physicalLocation).toMatchObject({
    artifactLocation: { uri: 'src/my%20app/%5Bid%5D%23%C3%A9.js' },
    region: { startLine: 3, startColumn: 5, endLine: 3, endColumn: 9 },
  })
  expect(results[2]?.locations[0]?.physicalLocation.region).toMatchObject({ startColumn: 1, endLine: 3 })
  expect(results[2]?.suppressions).toEqual([
    { kind: 'external', status: 'accepted', justification: 'Checked above' },
  ])
})
