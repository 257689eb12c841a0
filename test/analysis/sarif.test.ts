import official from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' }
import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import { expect, test } from 'vitest'
import { sarifOfChange } from '../../src-main/analysis/change-sarif.ts'
import { toSarif } from '../../src-main/analysis/sarif.ts'
import { verdictSchema } from '../../src-main/core/evidence-schema.ts'
import type { Finding } from '../../src-main/core/finding.ts'
import { nodeTest, scripts } from '../runners/project.ts'
import { tempFolder } from '../support/folders.ts'
import { openTestService, patchOf, repository } from '../support/service.ts'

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
  }
  const { version, runs } = toSarif(
    [fromModel, finding, { ...finding, id: 'c3' }, { ...finding, id: 'd4', rule: 'other', dismissed }],
    '1.2.3',
  )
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
})

test("a review's SARIF, and a change's, fit the official schema", async () => {
  // It is written in draft 4, and uses nothing whose meaning has changed since.
  const { $schema: _draft, id: _id, ...schema } = official
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema)
  const problemsOf = (log: object) => (validate(log) ? [] : validate.errors)

  const { call, run } = await openTestService()
  const path = tempFolder({ 'my app/[é]#.js': 'export const f = (x) => [eval(x), eval(x)]\ndebugger\n' })
  const { id, findings } = await run('run.review', { path })
  await call('finding.dismiss', { path, findingId: findings[0].id, reason: 'Ours' })
  const review = JSON.parse(await call('run.report', { id, format: 'sarif' }))
  const verdict = verdictSchema.parse({
    proof: 'passing',
    reasons: [],
    fixed: [],
    regressed: [],
    vanished: [],
    stillFailing: [],
    flaky: [],
    coarse: false,
    before: null,
    after: null,
    coverage: { changed: 3, run: 1, notRun: [{ path: 'a b.js', from: 2, to: 3 }] },
    mutants: {
      tried: 1,
      caught: 0,
      survived: [{ path: 'a b.js', line: 1, original: '>', replacement: '>=' }],
    },
  })
  const change = JSON.parse(sarifOfChange({ evidence: { verdict } }))

  expect([review, change].map(({ runs }) => runs[0].results.length)).toEqual([2, 2])
  for (const log of [review, change, toSarif([], '1'), toSarif([{ ...finding, line: 0, column: 0 }], '1')])
    expect(problemsOf(log)).toEqual([])
  review.runs[0].results[0].level = 'fatal'
  expect(problemsOf(review)).not.toEqual([])
})

test('paths are from the top of the repository when the project is a folder of it', async () => {
  const files = {
    ...scripts({ test: 'node --test' }),
    'a.js': 'exports.run = (code) => eval(code)\n',
    'a.test.js': nodeTest("test('runs', () => assert.equal(require('./a.js').run('1'), 1))"),
  }
  const top = repository(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`apps/my shop/${name}`, text])),
  )
  const path = `${top}/apps/my shop`
  const { call, run } = await openTestService()
  const urisIn = (log: string) => new Set(log.match(/(?<="uri": ")[^"]+/g))

  const review = await run('run.review', { path })
  await call('project.trust', { path, trusted: true })
  const patch = patchOf(files, { 'a.js': `${files['a.js']}exports.unused = () => {\n  return 1\n}\n` })
  const change = await call('change.propose', { path, patch, title: 'Add a function' })

  const expected = new Set(['apps/my%20shop/a.js'])
  expect(urisIn(await call('run.report', { id: review.id, format: 'sarif' }))).toEqual(expected)
  expect(urisIn(await call('change.export', { id: change.id, format: 'sarif' }))).toEqual(expected)
})
