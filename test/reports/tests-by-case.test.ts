import { marked } from 'marked'
import { expect, test } from 'vitest'
import { failuresOf } from '../../src-main/core/failures.ts'
import { testGroups } from '../../src-main/core/test-groups.ts'
import { testsByCase } from '../../src-main/reports/tests-by-case.ts'
import { verdict } from '../support/facts.ts'

const everyCase = verdict('failing', {
  fixed: ['old', 'new and proof'],
  added: ['new and proof', 'new and idle', 'new and red'],
  regressed: ['broken', 'new and red'],
  vanished: ['lost', 'obsolete'],
  retired: ['obsolete'],
  moved: [{ from: 'a', to: 'b' }],
  rewritten: ['<b>rounds</b>', 'not located'],
  rewrites: [{ test: '<b>rounds</b>', path: 'a.test.js', why: 'old-form-fails', diff: '-is(1)\n+```' }],
})

test('a test is in one group only', () => {
  expect(testGroups(everyCase).map(({ kind, tests }) => [kind, ...tests])).toEqual([
    ['regressed', 'broken'],
    ['addedFailing', 'new and red'],
    ['vanished', 'lost'],
    ['rewritten', '<b>rounds</b>', 'not located'],
    ['retired', 'obsolete'],
    ['fixed', 'old'],
    ['addedProof', 'new and proof'],
    ['added', 'new and idle'],
    ['moved', 'a → b'],
  ])
})

test('Markdown gives a rewritten test with its reason and its diff, as text', () => {
  const html = marked.parse(testsByCase(everyCase))
  expect(html).toContain('&lt;b&gt;rounds&lt;/b&gt;. Its old form fails on the new code.')
  expect(html).toContain('<code class="language-diff">-is(1)\n+```\n</code>')
  expect(html).toContain('<li>not located</li>')
})

test('a failure is explained by its message, its load error or the first error in its output', () => {
  const check = (command, more) => ({ command, outcome: 'failed', tests: [], loadErrors: [], ...more })
  const message = 'expected 2 to be 3\n    at Object.run (/p/a.test.js:4:9)'
  const chatter = 'compiling\n'.repeat(30)
  const checks = [
    check('test', { tests: [{ id: 'new and red', status: 'failed', message }] }),
    check('more tests', { loadErrors: [{ file: 'b.test.js', message: 'SyntaxError: bad token' }] }),
    check('lint', { output: `> lint\n${chatter}src/a.js\n  3:1  error  x is unused\n` }),
    check('types', { output: `${chatter}gave up` }),
    check('build', { outcome: 'timed_out', problem: 'It ran for over 60 s.' }),
    check('fine', { outcome: 'passed', problem: null }),
  ]
  expect(failuresOf({ verdict: everyCase, checks })).toEqual([
    { subject: 'new and red', why: 'expected 2 to be 3' },
    { subject: 'more tests', why: 'b.test.js fails outside any test:\nSyntaxError: bad token' },
    { subject: 'lint', why: 'src/a.js\n  3:1  error  x is unused' },
    { subject: 'types', why: `${'compiling\n'.repeat(7)}gave up` },
    { subject: 'build', why: 'It ran for over 60 s.' },
  ])
})
