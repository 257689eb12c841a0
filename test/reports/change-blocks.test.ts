import { expect, test } from 'vitest'
import { changeBlocks } from '../../src-main/reports/audit/change-blocks.ts'
import { verdict } from '../support/facts.ts'
import { tempFolder } from '../support/folders.ts'
import { gateOver, needsOne } from '../support/gate.ts'
import { openTestStore } from '../support/stores.ts'

test('the audit report gives each test a line, and counts those past the first 20', async () => {
  const home = tempFolder()
  const gate = await gateOver(await openTestStore({ home }), home)
  const change = await gate.propose(needsOne)
  const fixed = Array.from({ length: 23 }, (_, index) => `adds, then rounds ${index}`)
  change.evidence.verdict = verdict('failing', { fixed, regressed: ['a', 'b'] })

  const blocks = [...changeBlocks({ change, diff: '', failures: [], digest: change.digest, timeline: [] })]
  const facts = Object.fromEntries(blocks.find(({ type }) => type === 'facts').rows)
  expect(facts['Fixed (23)'].split('\n').slice(1)).toEqual([
    ...fixed.slice(0, 20).map((id) => `• ${id}`),
    'and 3 more tests',
  ])
  expect(facts['Regressed (2)']).toBe('failing now, and not before:\n• a\n• b')
  expect(Object.keys(facts).join()).not.toContain('Vanished')
})
