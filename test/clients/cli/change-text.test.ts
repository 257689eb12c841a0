import { stripVTControlCharacters } from 'node:util'
import { expect, test } from 'vitest'
import { changeText, statusLine } from '../../../src-main/clients/cli/change-text.ts'
import { tempFolder } from '../../support/folders.ts'
import { submission } from '../../support/gate.ts'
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
  change.evidence.verdict.fixed = Array.from({ length: 11 }, (_, index) => `case ${index + 1}`)
  expect(shown(change)).toContain('\napproved, as the policy asks for no approval\n')
  expect(shown(change)).toMatch(/now passes: +case 10\n +and 1 more test\n/)
})
