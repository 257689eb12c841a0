import { describe, expect, test } from 'vitest'
import { failsBeyond } from '../../src-main/core/faults.ts'
import { judge } from '../../src-main/proof/verdict.ts'

/** `tests` maps "FILE TEST" to its status. `broken` are the files with a load error; null is the whole suite. */
const suite = (tests: Record<string, string>, broken: (string | null)[] = []) => ({
  kind: 'test',
  framework: 'node:test',
  outcome: broken.length > 0 || Object.values(tests).includes('failed') ? 'failed' : 'passed',
  tests: Object.entries(tests).map(([id, status]) => ({ id, file: id.split(' ')[0], status })),
  output: '',
  loadErrors: broken.map((file) => ({ file, message: 'SyntaxError: Unexpected token' })),
})

const verdictOn = (before, after) =>
  judge({ before: [before], after: [after], flaky: new Set(), gaming: [], overwritten: [] })

describe('the tests that a load error hid', () => {
  test.each([
    ['its file passes', suite({}, ['a']), suite({ 'a 1': 'passed', 'a 2': 'passed' }), ['a 1', 'a 2']],
    [
      'only other files still fail',
      suite({ 'b 1': 'failed' }, ['a', 'c']),
      suite({ 'a 1': 'passed', 'b 1': 'failed' }, ['c']),
      ['a 1'],
    ],
    [
      'the whole suite passes',
      suite({}, [null]),
      suite({ 'a 1': 'passed', 'b 1': 'passed' }),
      ['a 1', 'b 1'],
    ],
  ])('prove a fix when %s', (_, before, after, fixed) => {
    expect(verdictOn(before, after)).toMatchObject({ proof: 'proven', fixed })
  })

  test.each([
    ['one of them fails', suite({}, ['a']), suite({ 'a 1': 'passed', 'a 2': 'failed' })],
    [
      'the test that crashed its file still fails',
      suite({ 'a 1': 'failed' }, ['a']),
      suite({ 'a 1': 'failed', 'a 2': 'passed' }),
    ],
    [
      'the test that crashed the suite still fails',
      suite({ 'a 1': 'failed' }, [null]),
      suite({ 'a 1': 'failed', 'b 1': 'passed' }),
    ],
    ['a file behind the crash does not load', suite({}, [null]), suite({ 'a 1': 'passed' }, ['b'])],
    ['the suite is still cut short', suite({}, ['a', null]), suite({ 'a 1': 'passed' }, [null])],
  ])('prove nothing when %s', (_, before, after) => {
    expect(verdictOn(before, after)).toMatchObject({ proof: 'passing', fixed: [] })
  })
})

test('a test that a crash cut off is proof for itself alone, and the failures behind it are named', () => {
  const after = suite({ 'a 1': 'passed', 'a 2': 'passed', 'a 3': 'failed' })
  expect(verdictOn(suite({ 'a 1': 'failed' }, [null]), after)).toMatchObject({
    proof: 'proven',
    fixed: ['a 1'],
    stillFailing: ['a 3'],
    reasons: [
      '1 test went from failing to passing, and none broke.',
      'Could not run before, and now failing: a 3.',
    ],
  })
})

test('approving a change that breaks a test does not accept a check that fails later', () => {
  const lint = (outcome) => ({ kind: 'lint', outcome, tests: [], loadErrors: [] })
  const breakingATest = (lintOutcome) =>
    judge({
      before: [suite({ 'a 1': 'passed' }), lint('passed')],
      after: [suite({ 'a 1': 'failed' }), lint(lintOutcome)],
      flaky: new Set(),
      gaming: [],
      overwritten: [],
    })
  expect(failsBeyond([breakingATest('passed')], breakingATest('passed'))).toBe(false)
  expect(failsBeyond([breakingATest('passed')], breakingATest('failed'))).toBe(true)
  expect(failsBeyond([breakingATest('passed')], breakingATest('timed_out'))).toBe(true)
  expect(failsBeyond([breakingATest('failed')], breakingATest('failed'))).toBe(false)
})

test.each([
  ['another file stops loading', ['b'], []],
  ['the suite crashes', [null], []],
  ['a test file is rewritten', [], ['a']],
])('approving a change that breaks a test does not accept that later %s', (_, broken, overwritten) => {
  const seen = { before: [suite({ 'a 1': 'passed' })], flaky: new Set(), gaming: [] }
  const approved = judge({ ...seen, after: [suite({ 'a 1': 'failed' })], overwritten: [] })
  const now = judge({ ...seen, after: [suite({ 'a 1': 'failed' }, broken)], overwritten })
  expect(failsBeyond([approved], now)).toBe(true)
  expect(failsBeyond([now], now)).toBe(false)
})

test('a suite that times out fails a change only if it finished without it', () => {
  const [finished, hung] = [suite({ 'a 1': 'passed' }), { ...suite({}), outcome: 'timed_out' }]
  expect(verdictOn(finished, hung).proof).toBe('failing')
  expect(verdictOn({ ...finished, outcome: 'timed_out' }, hung).proof).toBe('untested')
})

test.each([
  [['eslint .'], 'proven'],
  [['eslint .', 'tsc --noEmit'], 'failing'],
])('where only the lint step failed before, a fix with %j failing is %s', (failedSteps, proof) => {
  const before = { ...suite({ 'a 1': 'failed' }), failedSteps: ['eslint .'] }
  const after = { ...suite({ 'a 1': 'passed' }), outcome: 'failed', failedSteps }
  expect(verdictOn(before, after).proof).toBe(proof)
})
