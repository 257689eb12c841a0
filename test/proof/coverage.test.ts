import { expect, test } from 'vitest'
import { rangeText } from '../../src-main/core/strength.ts'
import { LineCoverage } from '../../src-main/proof/coverage/line-coverage.ts'
import { coverageStage } from '../../src-main/proof/stages/coverage.ts'
import { counts, fixWords, projectWith, shouts, testFile, text, verdictOn } from './proposals.ts'

test('lines count only where a passing test ran them, also in a process that it starts', async () => {
  const starts = `test('starts', async () => {
  assert.equal(String((await import('node:child_process')).execSync('node cli.js')), 'on\\n')
})`
  const files = {
    ...text,
    'text.js': `${text['text.js']}export const broken = () => 1\n`,
    'text.test.js': testFile(shouts, "test('fails', () => assert.equal(text.broken(), 0))", counts, starts),
    'cli.js': "console.log('on')\n",
    'pay.js': 'export function pay(sum) {\n  if (sum < 0) return 0\n  return sum\n}\n',
    'job.rb': 'puts 1\n',
  }
  const { coverage, unmeasured } = await (
    await projectWith(files)
  ).propose({
    'text.js': `// Comments are not code.
export const shout = (line) => (line ? line.toUpperCase() : '')

export const words = (line) => line.split(' ').filter(Boolean).length
export const broken = () => 2
export const unused = () => 3
`,
    'cli.js': "console.log('o' + 'n')\n",
    'pay.js': 'export function pay(sum) {\n  return sum\n}\n',
    'job.rb': 'puts 2\n',
  })
  expect(coverage).toMatchObject({ changed: 6, run: 2 })
  expect(coverage?.notRun.map(rangeText)).toEqual(['pay.js:2', 'text.js:2', 'text.js:5-6'])
  expect(coverage?.runBy).toEqual([
    { path: 'cli.js', from: 1, to: 1, tests: ['text.test.js > starts'] },
    { path: 'text.js', from: 4, to: 4, tests: ['text.test.js > counts words'] },
  ])
  expect(unmeasured).toMatchObject([{ path: 'job.rb' }])
})

test('a test that only measuring breaks is not held against the change', async () => {
  const looks =
    "test('looks', () => assert.equal(process.env.NODE_OPTIONS?.match(/preload/)?.[0], undefined))"
  const verdict = await verdictOn({ ...text, 'text.test.js': testFile(counts, looks) }, fixWords)
  expect(verdict).toMatchObject({
    proof: 'passing',
    flaky: [],
    coverage: null,
    unmeasured: [{ path: 'text.js' }],
  })
})

test('a failing change does not say "not run" of a line that passing tests may have run', async () => {
  const tests = ['passed', 'failed'].map((status) => ({ id: status, name: status, file: null, status }))
  const check = { kind: 'test', outcome: 'failed', framework: 'go', loadErrors: [], tests }
  const reading = { files: { 'ip.go': { parts: [[3]] } }, spans: [{ tests: [{}], ran: { 'ip.go': [0] } }] }
  const after = { checks: [check], coverage: new LineCoverage({ targets: [] }, check, reading) }
  const changed = [{ path: 'ip.go', lines: [3], loaded: [], unseen: [] }]
  expect(await coverageStage({ show() {} }, after, changed, false)).toMatchObject({
    coverage: null,
    unmeasured: [{ path: 'ip.go', reason: expect.stringContaining("can't tell failing tests") }],
  })
})
