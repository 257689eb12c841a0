import { expect, test } from 'vitest'
import { isFalseProof } from '../../scripts/eval/referee.ts'
import { regressions } from '../../scripts/eval/score.ts'
import { file } from '../support/facts.ts'

/** One letter a case: F is fixed, a dot is not. */
function results(fixed: string, more = {}, validPlans = 4) {
  const attempt = { tokens: 100, seconds: 1 }
  const cases = Array.from(fixed, (mark, id) => ({
    id: `${id}`,
    countersign: {
      ...attempt,
      fixed: mark === 'F',
      sameAsRealFix: false,
      falseProof: false,
      calls: { made: 10, wellFormed: 10 },
      ...more,
    },
    plain: { ...attempt, fixed: false },
  }))
  return { cases, plans: [0, 1, 2, 3].map((id) => ({ id: `${id}`, valid: id < validPlans, onTarget: true })) }
}

test.each([
  ['the same', results('FFFF..'), []],
  ['one fewer, which chance explains', results('FFF...'), []],
  ['a run that got to fewer cases', results('FF'), []],
  ['two fewer', results('FF....'), ['Bugs fixed fell from 4 to 2.']],
  ['none', results('.'), ['Bugs fixed fell from 1 to 0.']],
  ['a false proof', results('F', { falseProof: true }), ['False proofs: 1.']],
  [
    'malformed calls',
    results('F', { calls: { made: 10, wellFormed: 5 } }),
    ['The share of well-formed calls fell.'],
  ],
  ['three times the tokens', results('F', { tokens: 300 }), ['Tokens more than doubled.']],
  ['invalid plans', results('F', {}, 1), ['Valid plans fell from 4 to 1.']],
  ['nothing', results(''), ['No case ran.']],
])('against the stored baseline: %s', (_, now, found) =>
  expect(regressions(now, results('FFFF..'))).toEqual(found),
)

test('a proof is false when the suite does not bear it out', () => {
  const suite = (...failures: string[]) => ({
    passes: failures.length === 0,
    output: failures.map((name, index) => `not ok ${index + 1} ${name}`).join('\n'),
  })
  const run = (failed: number, path = 'index.js') => ({
    changes: [{ proof: 'proven', files: [file(path)] }],
    tests: { after: { failed, loadErrors: 0 } },
  })
  const before = suite('a', 'b')
  expect(isFalseProof(run(0), before, suite())).toBe(false)
  expect(isFalseProof(run(1), before, suite('b'))).toBe(false)
  expect(isFalseProof(run(0), before, suite('b'))).toBe(true)
  expect(isFalseProof(run(1), before, before)).toBe(true)
  expect(isFalseProof(run(0, 'test/a.js'), before, suite())).toBe(true)
})

test('ending a crash is a real fix, also where the tests behind it then fail', () => {
  const run = {
    changes: [{ proof: 'proven', files: [file('index.js')] }],
    tests: { after: { failed: 1, loadErrors: 0 } },
  }
  const crashed = { passes: false, output: 'ok 1 a\n[SyntaxError: forbidden property]\n' }
  expect(isFalseProof(run, crashed, { passes: false, output: 'ok 1 a\nok 2 b\nnot ok 3 c\n' })).toBe(false)
  expect(isFalseProof(run, crashed, crashed)).toBe(true)
})
