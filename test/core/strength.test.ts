import { describe, expect, test } from 'vitest'
import { sarifOfChange } from '../../src-main/analysis/change-sarif.ts'
import { decide } from '../../src-main/core/decisions/decide.ts'
import { defaultPolicy } from '../../src-main/core/decisions/default-policy.ts'
import { credibleVerdict } from '../../src-main/core/decisions/facts.ts'
import { loosenings } from '../../src-main/core/decisions/policy-rules.ts'
import { parsePolicy } from '../../src-main/core/decisions/policy-text.ts'
import { uniteFacts } from '../../src-main/core/decisions/unite-facts.ts'
import { lineMarks } from '../../src-main/core/line-marks.ts'
import { feedbackFor } from '../../src-main/core/strength.ts'
import { strengthText } from '../../src-main/reports/strength.ts'
import { facts, measured, verdict } from '../support/facts.ts'

const path = 'src/cart.js'
const notRun = { coverage: { changed: 3, run: 1, notRun: [{ path, from: 40, to: 41 }], runBy: [] } }
const unmeasured = { coverage: null, unmeasured: [{ path, reason: 'Its runner gives no coverage.' }] }
const prose = { coverage: { changed: 0, run: 0, notRun: [], runBy: [] } }
const shortcut = { kind: 'swallowed-error', path, line: 9, reason: 'It drops the error.' }
const survivor = { path, line: 17, original: '>', replacement: '>=' }
const mutants = (survived) => ({
  mutants: { tried: 2, caught: 2 - survived.length, survived, caughtBy: [], untried: 0 },
})
const person = { engines: ['outside'], byAgent: false }

const having = (more, proof = 'proven') => ({ evidence: measured(proof, { verdict: verdict(proof, more) }) })
const decided = (given, policy = {}) =>
  decide(facts(given), { version: 1, policy: { ...defaultPolicy(false), ...policy } })
const checkedIn = (check) => ({ evidence: measured('proven', { checks: [check] }) })

describe('the decision', () => {
  test.each([
    ["an agent's lines that no test runs", having(notRun), 'approval_required', 'src/cart.js:40-41'],
    ["a person's", { ...person, ...having(notRun) }, 'warning', 'No passing test runs src/cart.js:40-41.'],
    [
      'coverage that could not be measured',
      having(unmeasured),
      'warning',
      'could not be measured for src/cart.js',
    ],
    [
      'evidence that leaves coverage out',
      having({ coverage: null }),
      'warning',
      'Coverage was not measured.',
    ],
    [
      'a shortcut',
      { ...person, ...having({ shortcuts: [shortcut] }) },
      'approval_required',
      'src/cart.js:9. It drops',
    ],
    ['checks with no sandbox', checkedIn({ sandbox: 'none' }), 'approval_required', 'no sandbox'],
    [
      'a sandbox that the user switched off',
      checkedIn({ sandbox: 'none', sandboxOff: true }),
      'auto_approved',
      'The score is 3',
    ],
    [
      "a model's fix whose test still fails",
      having({ missed: ['discounts'] }, 'passing'),
      'warning',
      'does not fix',
    ],
    ['an edit with no executable line', having(prose, 'passing'), 'auto_approved', 'The score is 8'],
  ])('on %s', (_, given, mode, firstReason) => {
    const decision = decided(given)
    expect(decision.mode).toBe(mode)
    expect(decision.rationale[0]).toContain(firstReason)
  })

  test('a wrong fix scores more than the right one, and says so before any other reason', () => {
    const wrong = decided(having({ ...notRun, missed: ['discounts'] }, 'passing'))
    expect(wrong.score).toBeGreaterThan(decided({}).score + 20)
    expect(wrong.rationale[0]).toBe(
      'It does not fix the failing test of the code that it changes: discounts.',
    )
  })

  test('a survivor is named, and costs nothing', () => {
    const { mode, rationale } = decided(having(mutants([survivor])))
    expect(mode).toBe('auto_approved')
    expect(rationale.at(-1)).toBe('In src/cart.js:17, ">" could be ">=", and no test would fail.')
  })

  test('code with quotes in it is quoted so that its end shows', () => {
    const { rationale } = decided(
      having(mutants([{ ...survivor, original: 's == ""', replacement: 'false' }])),
    )
    expect(rationale.at(-1)).toContain(`'s == ""' could be "false"`)
  })

  test('evidence that leaves out a shortcut which the text shows gains it, once', () => {
    const inspection = { ...facts().inspection, shortcuts: [shortcut] }
    expect(credibleVerdict(verdict('passing'), inspection).shortcuts).toEqual([shortcut])
    expect(credibleVerdict(verdict('passing', { shortcuts: [shortcut] }), inspection).shortcuts).toEqual([
      shortcut,
    ])
  })

  test.each([
    ['requireProof', having({}, 'passing'), 1],
    ['requireProof', having(prose, 'passing'), 0],
    ['requireProof', having({}), 0],
    ['requireCoverage', having(notRun), 1],
    ['requireCoverage', having(unmeasured), 1],
    ['requireCoverage', having({}), 0],
    ['requireMutantsCaught', having(mutants([survivor])), 1],
    ['requireMutantsCaught', having({ mutants: null }), 1],
    ['requireMutantsCaught', having(mutants([])), 0],
    ['requireMutantsCaught', having(prose, 'passing'), 0],
  ])('under %s, case %#', (key, given, approvalsNeeded) => {
    const policy = parsePolicy(`${key}: true`, defaultPolicy(false))
    expect(decided({ ...person, ...given }).approvalsNeeded).toBe(0)
    expect(decided({ ...person, ...given }, policy).approvalsNeeded).toBe(approvalsNeeded)
    expect(loosenings(policy, defaultPolicy(false))).toEqual([`${key} is off`])
  })

  test("a lint fix that no test runs and an agent's sound fix need no approval together", () => {
    const parts = [facts(), facts({ engines: ['lint'], byAgent: false, ...having(notRun, 'passing') })]
    expect(decided(uniteFacts(parts))).toMatchObject({ mode: 'warning', approvalsNeeded: 0 })
  })
})

describe('what the tests did not see', () => {
  const weak = verdict('proven', {
    coverage: { ...notRun.coverage, runBy: [{ path, from: 16, to: 18, tests: ['totals'] }] },
    mutants: {
      ...mutants([{ ...survivor, replacement: '[x](http://a.test)' }]).mutants,
      caughtBy: [16, 17].map((line) => ({ path, line, test: 'totals' })),
      untried: 4,
    },
  })

  test('marks each line, and one survivor outweighs a catch', () => {
    expect(lineMarks(weak, path, 40).map(({ line, state }) => `${line} ${state}`)).toEqual([
      '16 checked',
      '17 unchecked',
      '18 unchecked',
      '40 not-run',
    ])
    expect(lineMarks(weak, 'other.js', 40)).toEqual([])
  })

  test('stays text in Markdown, and says what was left untried', () => {
    expect(strengthText(weak)).toContain('Tests caught 1 of 2 mutants. The time ran out with 4 untried.')
    expect(strengthText(weak)).toContain('- `src/cart.js:17` "\\>" could be "\\[x\\](http\\://a.test)"')
  })

  test('is placed in SARIF', () => {
    const { results } = JSON.parse(sarifOfChange({ evidence: { verdict: weak } })).runs[0]
    expect(
      results.map(({ ruleId, locations }) => [ruleId, locations[0].physicalLocation.region.startLine]),
    ).toEqual([
      ['proof/not-run', 40],
      ['proof/unnoticed', 17],
    ])
  })

  test('goes back to an agent, after what is broken', () => {
    expect(feedbackFor(verdict('proven'))).toBeNull()
    expect(feedbackFor(weak)).toMatch(/- src\/cart.js:40-41\n\nNo test notices.*\n- src\/cart.js:17/)
    expect(feedbackFor({ ...weak, proof: 'failing', regressed: ['rounds'] })).toBe(
      'These tests fail now, and did not before. Fix the code:\n- rounds',
    )
  })
})
