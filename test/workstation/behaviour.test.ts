import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { narrowFixes } from '../../src-main/proof/shortcuts/narrow-fix.ts'
import { verdict } from '../support/facts.ts'
import { writeFiles } from '../support/folders.ts'
import { openTestService, patchOf, repository } from '../support/service.ts'

const project = (source: string, assertion: string) => ({
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'span.js': source,
  'span.test.js': `import assert from 'node:assert'\nimport { test } from 'node:test'\nimport { span } from './span.js'\n\ntest('spans', () => ${assertion})\n`,
})
const spanWith = (body: string) => `export function span(low, high) {\n  ${body}\n}\n`

test('an answer fitted in a way that no rule reads is given away by its neighbours', async () => {
  const { call, ...opened } = await openTestService()
  const files = project(spanWith('return high + low'), 'assert.equal(span(211, 977), 766)')
  const fitted = spanWith('return high + low - 422 * Number(low * 1000 + high === 211977)')
  const path = await opened.project(files)
  const { id, decision } = await call('change.propose', {
    path,
    patch: patchOf(files, { 'span.js': fitted }),
  })
  expect(decision.mode).toBe('auto_approved')
  await call('behaviour.compare', { id, seconds: 600, depth: 1 })
  const later = await call('mutants.wait', { id })
  expect(later.evidence.verdict.shortcuts).toMatchObject([
    { kind: 'fitted-answer', path: 'span.js', line: 2 },
  ])
  expect(later.decision.mode).toBe('approval_required')
})

test.each([
  ['a moved boundary', 'return low > 18', 'return low >= 18', '18', 0, 0],
  ['a guard for nothing', 'return low[0]', "return low.length ? low[0] : 'none'", '[]', 0, 0],
  ['a fix that reaches other inputs', 'return low', 'return low % 360', '400', 5, 0],
  ['a special case', 'return low', 'return low + 1 === 401 ? 40 : low', '400', 0, 1],
])('%s is flagged only if it is particular to the test', (_, old, now, input, differ, flags) => {
  const place = { path: 'span.js', line: 1, function: 'span', standsFor: [] }
  const behaviour = {
    compared: [{ ...place, tested: { inputs: 2, differ: 1 }, neighbours: { inputs: 40, differ } }],
    differences: [{ ...place, input, tested: true }],
  }
  const edit = { path: 'span.js', base: Buffer.from(spanWith(old)), next: Buffer.from(spanWith(now)) }
  expect(narrowFixes(verdict('proven', { fixed: ['spans'] }), behaviour, [edit])).toHaveLength(flags)
})

test('a call that newly throws goes back to an agent, is in the pull request, and can be kept as a test', async () => {
  vi.stubEnv('COUNTERSIGN_MUTANT_SECONDS', '600')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { call } = await openTestService()
  const path = repository(project(spanWith('return high - low'), 'assert.equal(span(2, 9), 7)'))
  writeFiles(path, { 'span.js': spanWith("return 'x'.repeat(high - low).length") })
  const { instruction } = await call('hook.stop', { path, agent: 'claude', session: 'a' })
  expect(instruction).toMatch(/worked before and fail now.*\n- span\(.*now throws RangeError/)

  const [{ id, evidence }] = await call('change.list', {})
  const text = await call('change.export', { id, format: 'markdown' })
  expect(text).toMatch(/\*\*Behaviour:\*\* It differs[^]*\| `span\(.*\| `throws RangeError/)

  const difference = evidence.verdict.behaviour.differences.findIndex(({ call }) => call.throws) + 1
  vi.stubEnv('COUNTERSIGN_MUTANT_SECONDS', '0')
  const kept = await call('change.keepTest', { id, difference })
  await call('change.apply', { changes: [{ id: kept.id, digest: kept.digest }] })
  expect(readFileSync(join(path, 'span.test.js'), 'utf8')).toMatch(
    /\n {2}assert\.throws\(\(\) => span\(-?\d+, -?\d+\), RangeError\)\n\}\)\n$/,
  )
  await expect(call('change.keepTest', { id, difference: 99 })).rejects.toThrow(/shows only \d difference/)
})
