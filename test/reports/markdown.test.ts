import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { bullets, code, codeCell, fenced, paragraphs, table, text } from '../../src-main/reports/markdown.ts'
import { pullRequestMarkdown } from '../../src-main/reports/pull-request.ts'
import { runReport } from '../../src-main/reports/run-report.ts'
import { tempFolder } from '../support/folders.ts'
import { gateOver, needsOne } from '../support/gate.ts'
import { openTestStore } from '../support/stores.ts'

const tagsOf = (markdown: string) => marked.parse(markdown).match(/(?<=<)\w+/g) ?? []

const pieces = [
  '`',
  '```',
  '*',
  '**',
  '_',
  'a',
  '1',
  '.',
  ')',
  ' ',
  '    ',
  '\n',
  '\n\n',
  '\r',
  '|',
  '\\',
  '#',
  '-',
  '---',
  '=',
  '+',
  '>',
  '~~',
  '<b>',
  '&lt;',
  '![x](y)',
  '[x]: y',
  'https://x.test',
  'www.x.test',
  'a@x.test',
]
const hostile = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
  .map((parts) => parts.join(''))
  .filter((value) => value.trim() !== '')

test('no text can make markup of its own, wherever it is put', async () => {
  const property = fc.property(hostile, (value) => {
    expect(tagsOf(paragraphs(value)).filter((tag) => tag !== 'p' && tag !== 'br')).toEqual([])
    expect(tagsOf(bullets([text(value)]))).toEqual(['ul', 'li'])
    expect(tagsOf(`x ${code(value)}`)).toEqual(['p', 'code'])
    expect(tagsOf(fenced(value, 'diff'))).toEqual(['pre', 'code'])
    const cells = marked.lexer(table(['a', 'b', 'c'], [[text(value), codeCell(value), 'last']]))[0].rows
    expect(cells.map((row) => row[2].text)).toEqual(['last'])
  })
  await fc.assert(property, { seed: 2, numRuns: 1500 })
})

test('ordinary text is left readable, and a terminal escape is spelled out', () => {
  expect(text('Fix read_file (see cart.js), 1 + 2!')).toBe('Fix read_file (see cart.js), 1 + 2!')
  expect(text('\u001B[2J')).toBe('‹U+001B›\\[2J')
})

async function approvedChange() {
  const home = tempFolder()
  const gate = await gateOver(await openTestStore({ home }), home)
  return gate.approve(
    'lead',
    await gate.propose({ ...needsOne, title: '<img src=x>', commands: ['make docs'] }),
  )
}

test('a pull request gives the proof, the decision, the approvals and the diff', async () => {
  const change = await approvedChange()
  const markdown = pullRequestMarkdown(change, '+```\n')
  for (const part of [
    change.digest,
    'Proven: a test that fails without this change passes with it',
    '- adds up',
    'Approval required',
    'lead (Lead reviewer)',
    '```sh\nmake docs\n```',
    '````diff\n+```\n````',
  ])
    expect(markdown).toContain(part)
  expect(tagsOf(markdown)).not.toContain('img')
})

test('a run report gives the tests, findings, files changed, files not read, tokens and summary', async () => {
  const counts = (passed, failed) => ({ passed, failed, skipped: 0, loadErrors: 0 })
  const finding = (severity, message) => ({
    severity,
    message,
    category: 'bug',
    path: 'a.js',
    line: 3,
    rule: 'no-eval',
  })
  const run = {
    id: 'r1',
    kind: 'review',
    project: { name: 'Shop' },
    requester: 'ann',
    request: null,
    startedAt: '2026-03-01T09:00:00.000Z',
    endedAt: '2026-03-01T09:00:12.000Z',
    end: 'over_budget',
    summary: 'Fixed it.\n\n![](https://x.test/leak)',
    notices: [{ message: 'No sandbox is installed.' }],
    findings: [finding('low', 'Untidy'), finding('critical', 'Runs <script>')],
    changes: [await approvedChange()],
    tests: { before: counts(1, 5), after: counts(6, 0) },
    testCheck: { command: 'npm test', sandbox: 'none' },
    checked: ['oxlint on 12 files'],
    filesScanned: 12,
    leftOut: Array.from({ length: 52 }, (_, index) => ({ path: `${index}.png`, reason: 'binary' })),
    model: { name: 'coder', host: 'localhost' },
    usage: { inputTokens: 12_000, outputTokens: 340 },
    plan: null,
  }
  const report = runReport(run)
  for (const part of [
    'Fixed it.',
    'over budget, after 12 seconds',
    '1 passed, 5 failed → 6 passed, 0 failed',
    'with no sandbox',
    '12,000 in, 340 out',
    '| `.github/workflows/ci.yml` | modified | +1 −1 |',
    'binary (52): `0.png`',
    'and 2 more',
  ])
    expect(report).toContain(part)
  expect(report).toMatch(/\| critical \|[^]*\| low \|/)
  expect(tagsOf(report).filter((tag) => ['img', 'a', 'script'].includes(tag))).toEqual([])

  const empty = runReport({
    ...run,
    end: 'done',
    changes: [],
    findings: [],
    leftOut: [],
    tests: { before: null, after: null },
    testCheck: null,
  })
  expect(empty).toMatch(/No test ran\.\n\n## Files changed\n\nNone\./)
})
