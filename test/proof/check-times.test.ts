import { expect, test } from 'vitest'
import { CheckTimes } from '../../src-main/proof/check-times.ts'

const baseline = (durationMs: number, outcome = 'passed') => [
  { kind: 'test', tests: [], outcome, durationMs },
]

test.each([
  [undefined, 90_000],
  [30, 30_000],
  [1, 10_000],
  [600, 90_000],
])('with a run limit of %s s, a baseline may be silent for %i ms', (seconds, silenceMs) => {
  expect(new CheckTimes(null, seconds).limitsOf('test').silenceMs).toBe(silenceMs)
})

test.each([
  ['a quick baseline', null, baseline(2000), 28_000, false],
  ['a slow baseline', null, baseline(60_000), 260_000, true],
  ['a baseline that hung', null, baseline(90_000, 'timed_out'), 40_000, false],
  ["the project's own limit", 7, baseline(2000), 7000, false],
])('later limits follow %s', (_name, fixed, checks, totalMs, slow) => {
  const times = new CheckTimes(fixed)
  times.learn(checks)
  expect({ ...times.limitsOf('test'), slow: times.slow }).toEqual({ totalMs, silenceMs: null, slow })
})
