import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { decide } from '../../src-main/core/decisions/decide.ts'
import { modes } from '../../src-main/core/decisions/decision.ts'
import { defaultPolicy } from '../../src-main/core/decisions/default-policy.ts'
import { credibleVerdict } from '../../src-main/core/decisions/facts.ts'
import { uniteFacts } from '../../src-main/core/decisions/unite-facts.ts'
import { proofs } from '../../src-main/core/evidence.ts'
import { facts, file, measured, verdict } from '../support/facts.ts'

const under = (policy = {}) => ({ version: 3, policy: { ...defaultPolicy(false), ...policy } })
const hit = { detail: 'Found here', path: 'src/cart.js', line: 4 }
const found = (...kinds) => ({
  inspection: { ...facts().inspection, ...Object.fromEntries(kinds.map((kind) => [kind, [hit]])) },
})
const files = (amount, more = {}) => Array.from({ length: amount }, (_, i) => file(`src/part${i}.js`, more))
const workflow = [file('.github/workflows/ci.yml')]
const failedIds = (decision) => decision.guardrails.filter(({ passed }) => !passed).map(({ id }) => id)

describe('under the default policy', () => {
  test.each([
    ['a small proven fix', {}, 'auto_approved', 3, 0, []],
    ['a small edit that breaks nothing', { evidence: measured('passing') }, 'auto_approved', 8, 0, []],
    [
      'a fix with a new test',
      { files: [file('a.js'), file('a.test.js', { kind: 'added', test: 'new' })] },
      'auto_approved',
      3,
      0,
      [],
    ],
    [
      'a fix proved in a batch',
      { evidence: measured('proven', { scope: 'batch' }) },
      'auto_approved',
      3,
      0,
      [],
    ],
    ['a repair found by search', { engines: ['repair'] }, 'warning', 13, 0, []],
    ['provisional evidence', { evidence: measured('proven', { scope: 'provisional' }) }, 'warning', 8, 0, []],
    [
      "an agent's own evidence",
      { evidence: measured('proven', { reportedByAgent: true }) },
      'warning',
      13,
      0,
      [],
    ],
    ['a bare patch with evidence', { bare: true }, 'warning', 3, 0, []],
    [
      'a project with no tests',
      { evidence: measured('untested') },
      'approval_required',
      18,
      1,
      ['verification'],
    ],
    [
      'a model that fears its own edit',
      { modelRisk: { level: 'high', reason: 'Money' } },
      'warning',
      33,
      0,
      [],
    ],
    ['exactly the most files', { files: files(10) }, 'auto_approved', 16, 0, []],
    ['one file too many', { files: files(11) }, 'warning', 36, 0, ['blast_radius']],
    ['exactly the most lines', { files: files(1, { added: 399 }) }, 'auto_approved', 17, 0, []],
    ['one line too many', { files: files(1, { added: 400 }) }, 'warning', 37, 0, ['diff_size']],
    [
      'too many files and lines',
      { files: files(11, { added: 40 }) },
      'approval_required',
      70,
      1,
      ['blast_radius', 'diff_size'],
    ],
    [
      'a huge edit of one file',
      { files: files(1, { added: 7000 }) },
      'approval_required',
      72,
      1,
      ['diff_size'],
    ],
    ['a protected path', { files: workflow }, 'approval_required', 43, 1, ['protected_path']],
    [
      'a protected path, unchecked',
      { files: workflow, evidence: null },
      'approval_required',
      63,
      1,
      ['protected_path', 'verification', 'coverage'],
    ],
    ['a secret', found('secrets'), 'approval_required', 48, 1, ['secret']],
    ['a destructive line', found('destructive'), 'approval_required', 48, 1, ['destructive_command']],
    ['source that games tests', found('gaming'), 'approval_required', 48, 1, []],
    [
      'an edited test',
      { files: [file('a.test.js', { test: 'existing' })] },
      'approval_required',
      28,
      1,
      ['tests_touched'],
    ],
    ['a harmless command', { commands: ['npm run docs'] }, 'approval_required', 13, 1, []],
    ['skipped checks', { evidence: null }, 'approval_required', 23, 1, ['verification', 'coverage']],
    ['a regression', { evidence: measured('failing') }, 'approval_required', 43, 1, ['verification']],
    [
      'a secret in a protected path',
      { files: workflow, ...found('secrets') },
      'approval_required',
      88,
      2,
      ['protected_path', 'secret'],
    ],
    ['a denied path', { files: [file('infra/prod/db.txt')] }, 'blocked', 100, 0, ['protected_path']],
    [
      'a rename out of a denied path',
      { files: [file('db.txt', { kind: 'renamed', renamedFrom: 'infra/prod/db.txt' })] },
      'blocked',
      100,
      0,
      ['protected_path'],
    ],
  ])('%s', (_, given, mode, score, approvalsNeeded, failed) => {
    const decision = decide(facts(given), under())
    expect({ ...decision, failed: failedIds(decision) }).toMatchObject({
      mode,
      score,
      approvalsNeeded,
      failed,
      policyVersion: 3,
    })
    expect(decision.guardrails).toHaveLength(9)
  })

  test('eight one-line repairs in six files need no approval together', () => {
    const repairs = [0, 1, 2, 3, 4, 5, 0, 1].map((i) =>
      facts({ engines: ['repair'], files: [file(`src/part${i}.js`)] }),
    )
    expect(decide(uniteFacts(repairs), under())).toMatchObject({ mode: 'warning', score: 20 })
  })

  test('the rationale names the place and the reason', () => {
    expect(decide(facts(found('secrets')), under()).rationale).toEqual(['It adds a secret: src/cart.js:4.'])
    expect(decide(facts({ files: [file('infra/prod/db.txt')] }), under()).rationale).toEqual([
      'The rule infra/prod/** denies infra/prod/db.txt. Production infrastructure is changed by hand.',
    ])
  })
})

test.each([
  [{ regressed: ['adds', 'rounds'], reasons: ['2 tests broke: adds, rounds.'] }, '2 tests broke.'],
  [
    { regressed: [], vanished: ['adds'], reasons: ['No longer reported, or newly skipped: adds.'] },
    '1 test is no longer reported, or newly skipped.',
  ],
  [
    { regressed: ['adds'], faults: [{ kind: 'file-broken', file: 'b.test.js' }] },
    'b.test.js now fails outside any test. 1 test broke.',
  ],
  [{ regressed: [], reasons: ['The lint check timed out.'] }, 'The lint check timed out.'],
])('a decision counts the failing tests that its proof names: %j', (failures, expected) => {
  const evidence = measured('failing', { verdict: verdict('failing', failures) })
  const { rationale, factors, guardrails } = decide(facts({ evidence }), under())
  const summary = `The checks fail with it. ${expected}`
  expect(rationale).toEqual([summary])
  expect(factors.find(({ id }) => id === 'proof').detail).toBe(summary)
  expect(guardrails.find(({ id }) => id === 'verification').summary).toBe(summary)
})

test.each([
  [{ autoApproveBelow: 4 }, 'auto_approved', 0],
  [{ autoApproveBelow: 3 }, 'warning', 0],
  [{ approvalFrom: 4 }, 'auto_approved', 0],
  [{ approvalFrom: 3, dualApprovalFrom: 4 }, 'approval_required', 1],
  [{ approvalFrom: 3, dualApprovalFrom: 3 }, 'approval_required', 2],
])('a score of 3 under %o is %s', (policy, mode, approvalsNeeded) => {
  expect(decide(facts(), under(policy))).toMatchObject({ score: 3, mode, approvalsNeeded })
})

describe("with a workstation's own decision", () => {
  test('a stricter one stands, and both sides show', () => {
    const decision = decide(
      facts({ local: { mode: 'approval_required', score: 90, approvalsNeeded: 2 } }),
      under(),
    )
    expect(decision).toMatchObject({ mode: 'approval_required', score: 90, approvalsNeeded: 2 })
    expect(decision.sides).toEqual({
      local: { mode: 'approval_required', score: 90 },
      server: { mode: 'auto_approved', score: 3 },
    })
  })

  test('a laxer one changes nothing', () => {
    const decision = decide(
      facts({ files: workflow, local: { mode: 'auto_approved', score: 0, approvalsNeeded: 0 } }),
      under(),
    )
    expect(decision).toMatchObject({ mode: 'approval_required', score: 43, approvalsNeeded: 1 })
  })
})

test.each([
  ['gaming', verdict('proven'), found('gaming'), 'passing'],
  ['an exit code', verdict('proven', { coarse: true }), found(), 'passing'],
  ['a regression that it plays down', verdict('passing', { regressed: ['a'] }), found(), 'failing'],
  ['a vanished test that it plays down', verdict('proven', { vanished: ['a'] }), found(), 'failing'],
  ['nothing against it', verdict('proven'), found(), 'proven'],
])('a verdict with %s', (_, reported, { inspection }, proof) => {
  expect(credibleVerdict(reported, inspection).proof).toBe(proof)
})

describe('for any revision', () => {
  const someFile = fc
    .tuple(fc.constantFrom('a.js', 'b.js', 'c.js', '.env', 'package.json', 'infra/prod/x'), fc.nat(900))
    .map(([path, added]) => file(path, { added }))
  const anyFacts = fc
    .record({
      files: fc.uniqueArray(someFile, { minLength: 1, maxLength: 3, selector: ({ path }) => path }),
      commands: fc.subarray(['make']),
      evidence: fc.option(fc.constantFrom(...proofs).map((proof) => measured(proof))),
      kinds: fc.subarray(['secrets', 'destructive', 'gaming']),
    })
    .map(({ kinds, ...given }) => facts({ ...given, ...found(...kinds) }))
  const strictness = ({ mode, approvalsNeeded }) => modes.indexOf(mode) * 10 + approvalsNeeded
  const seeded = { seed: 11, numRuns: 300 }

  test('the score is the sum of the factors, and at most 100', async () => {
    const local = fc.option(
      fc.record({ mode: fc.constantFrom(...modes), score: fc.nat(100), approvalsNeeded: fc.nat(2) }),
    )
    await fc.assert(
      fc.property(anyFacts, local, (given, local) => {
        const { score, factors } = decide({ ...given, local }, under())
        expect(factors.reduce((sum, { points }) => sum + points, 0)).toBe(score)
        expect(score).toBeLessThanOrEqual(100)
      }),
      seeded,
    )
  })

  test("a model's opinion never lowers the risk", async () => {
    await fc.assert(
      fc.property(anyFacts, fc.constantFrom('low', 'medium', 'high'), (given, level) => {
        const [without, withIt] = [given, { ...given, modelRisk: { level, reason: '' } }].map((one) =>
          decide(one, under()),
        )
        expect(withIt.score).toBeGreaterThanOrEqual(without.score)
        expect(strictness(withIt)).toBeGreaterThanOrEqual(strictness(without))
      }),
      seeded,
    )
  })

  test('a union is never decided more laxly than a part of it', async () => {
    await fc.assert(
      fc.property(fc.array(anyFacts, { minLength: 1, maxLength: 3 }), (parts) => {
        const strictest = Math.max(...parts.map((part) => strictness(decide(part, under()))))
        expect(strictness(decide(uniteFacts(parts), under()))).toBeGreaterThanOrEqual(strictest)
      }),
      seeded,
    )
  })
})
