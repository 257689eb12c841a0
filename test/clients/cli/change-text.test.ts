import { stripVTControlCharacters } from 'node:util'
import { expect, test } from 'vitest'
import { changeText, statusLine } from '../../../src-main/clients/cli/change-text.ts'
import { verdictText } from '../../../src-main/clients/cli/verdict-text.ts'
import { tempFolder } from '../../support/folders.ts'
import { evidenceOf, submission } from '../../support/gate.ts'
import { openTestService, patchOf } from '../../support/service.ts'

const shown = (change) => stripVTControlCharacters(changeText(change, []))

test('only those who approved a revision are shown as its approvers', async () => {
  const { as, call } = await openTestService()
  const path = tempFolder()
  const propose = (text: string, revises?: string) =>
    call('change.propose', { path, patch: patchOf({}, { 'a.txt': text }), verify: false, revises })
  const { id } = await propose('one\n')

  expect(shown(await as('lead')('change.approve', { id, comment: 'Fine.' }))).toContain(
    '\napproved by lead\nrevision 1; author: Demo admin; requester: admin\n',
  )
  const revised = shown(await propose('two\n', id))
  expect(revised).toContain('\npending, with 0 of 1 approval\n')
  expect(revised).toContain('lead approved revision 1: Fine.')
  expect(revised).toContain('To apply it')
  expect(statusLine(await call('change.requestChanges', { id }))).toBe(
    `${id} "Add a.txt" has changes requested.`,
  )
  expect(shown(await call('change.reject', { id }))).not.toContain('To apply it')
})

test('a change that nobody had to approve says so, and a long list of tests ends in a count', async () => {
  const change = await (await openTestService()).call('gate.submit', submission())
  change.evidence.verdict.fixed = Array.from({ length: 31 }, (_, index) => `case ${index + 1}`)
  expect(shown(change)).toContain('\napproved, as the policy asks for no approval\n')
  expect(shown(change)).toMatch(/Fixed +case 1\n[^]* case 30\n +and 1 more\n/)
})

test('the short verdict shows each kind of case, and why a check fails', async () => {
  const { call } = await openTestService()
  const sent = submission()
  const evidence = evidenceOf(sent.evidence.digest, 'failing', {
    kind: 'lint',
    command: 'npm run lint',
    outcome: 'failed',
    tests: [],
    output: 'cart.js:3 unused variable',
  })
  Object.assign(evidence.verdict, {
    reasons: ['The lint check passed before and now fails.'],
    faults: [{ kind: 'check-regressed', check: 'lint' }],
    after: { passed: 718, failed: 0, skipped: 0, loadErrors: 0 },
    added: ['narrow', 'wide'],
    fixed: ['wide'],
    rewritten: ['total'],
    rewrites: [
      {
        test: 'total',
        path: 'cart.test.js',
        why: 'expectation-changed',
        diff: '-is(total, 1)\n+is(total, 2)',
      },
    ],
    moved: [{ from: 'a > sums', to: 'b > sums' }],
    vanished: ['rounds'],
    regressed: [],
  })
  const change = await call('gate.submit', { ...sent, evidence })
  expect(stripVTControlCharacters(await verdictText({ call, options: {} }, change))).toContain(`
  Tests      718 pass. 2 are new, and 1 of them fails without this change
  Why        The lint check passed before and now fails.
  Vanished   rounds
  Added      wide (fails without this change)
             narrow
  Rewritten  total (it lost or changed an expectation)
               -is(total, 1)
               +is(total, 2)
  Moved      a > sums → b > sums
  Lint       "npm run lint" fails
               cart.js:3 unused variable
  Coverage   Passing tests run the changed line.
  Logs       countersign show ${change.id} --logs
  Decision   approval_required, needs 1 approval`)
})
