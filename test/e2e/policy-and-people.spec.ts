import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { openService } from '../../src-main/host/service.ts'
import { writeFiles } from '../support/folders.ts'
import { afterChecks, type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
const home = join(scratch, 'home')
const passphrase = 'a long first passphrase'
let app: App

const region = (name: string) => app.page.getByRole('region', { name, exact: true })

const changeTitled = async (title: string) =>
  (await app.request('change.list')).value.find((change) => change.title === title)

/** Another process on the same store. */
async function elsewhere(work) {
  const service = await openService({ home })
  return work(service).finally(() => service.close())
}

async function importPolicy(name: string, text: string) {
  writeFiles(scratch, { [name]: text })
  await app.chooseInDialogs(join(scratch, name))
  await app.button('Import…').click()
}

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  app = await launch(home)
  await app.button('Tour the approvals').click()
  await expect(app.row(/./)).toHaveCount(5, afterChecks)
})
test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('the Overview counts the tour, and a lead releases a lease whose workstation is gone', async () => {
  await app.goTo('Overview')
  await expect(region('Changes by mode')).toContainText('Auto-approved1Warning1Approval required2Blocked1')
  await expect(region('Awaiting you').getByRole('listitem')).toHaveCount(4)
  await app.expectAccessible('overview')

  const { id, digest, title } = await changeTitled("Translate the basket's label")
  await elsewhere(async (service) => {
    const lease = {
      leaseId: 'abandoned',
      kind: 'apply',
      changes: [{ id, digest }],
      evidence: null,
      files: [],
    }
    await service.call('gate.lease', lease, {
      actor: await service.signIn({ actor: 'developer' }),
      door: 'cli',
    })
  })
  await expect(region('Live leases')).toContainText(`developer began to apply “${title}”`)
  await app.button('Release…').click()
  await app.confirm('Release')
  await expect(region('Live leases')).toBeHidden()
  await expect(region('Awaiting you').getByRole('button', { name: title })).toContainText('To revise')
})

test('an edit is tried, simulated, saved and rolled back', async () => {
  const { page, button, dialog } = app
  await app.goTo('Policy')
  await page.getByLabel('Path', { exact: true }).fill('contributing.md')
  await expect(region('Decision')).toContainText('Auto-approved')
  await page.getByLabel('Two approvals from').fill('99')
  await button('Add rule').click()
  await page.keyboard.type('CONTRIBUTING.md')
  await page.getByRole('group', { name: 'Rule 1', exact: true }).getByLabel('Effect').selectOption('Deny')
  await expect(region('Decision')).toContainText('The rule CONTRIBUTING.md denies contributing.md')
  await app.expectAccessible('policy')

  await button('Simulate and save…').click()
  await expect(dialog).toContainText('2 of 5 past changes would have been decided differently')
  await expect(dialog.getByRole('article', { name: 'Add notes' })).toContainText('Auto-approved → Blocked')
  await expect(dialog.getByRole('article', { name: 'Drop the' })).toContainText('2 approvals → 1 approval')
  await expect(dialog.getByRole('note')).toContainText('rose from 85 to 99')
  await dialog.getByLabel('Note for the history').fill('Freeze the guide')
  await app.expectAccessible('simulation')
  expect((await changeTitled('Add notes for contributors')).status).toBe('approved')
  await app.confirm('Save policy')
  expect((await changeTitled('Add notes for contributors')).status).toBe('blocked')

  await page.getByRole('tab', { name: 'History' }).click()
  await expect(app.row('Version 1')).toContainText(/In force.*Freeze the guide/)
  await expect(page.locator('.code-surface')).toContainText('CONTRIBUTING.md')
  await app.expectAccessible('policy-history')
  await app.row('Version 0').click()
  await button('Roll back to version 0…').click()
  await expect(region('What changes')).toContainText('99 → 85')
  await app.confirm('Roll back')
  await expect(app.row('Version 2')).toContainText('In force')
  expect((await changeTitled('Add notes for contributors')).status).toBe('approved')
})

test('the form names the field at fault, and saves only over the version that it showed', async () => {
  const { page, button, dialog } = app
  await page.getByRole('tab', { name: 'Rules' }).click()
  await page.getByLabel('Auto-approve below').fill('90')
  await expect(page.getByRole('main').getByRole('alert')).toHaveText(
    /^“Auto-approve below” \(90\) must not be above “One approval from”/,
  )
  await button('Discard').click()
  await button('Add rule').click()
  await page.keyboard.type('src\\pay')
  await expect(page.getByRole('main').getByRole('alert')).toHaveText(
    'The glob of rule 1, “src\\pay”, must use / between folders.',
  )
  await app.expectAccessible('policy-fault')

  await page.getByRole('group', { name: 'Rule 1', exact: true }).getByLabel('Glob').fill('src/pay')
  await button('Simulate and save…').click()
  await expect(region('What changes')).toContainText('src/pay')
  const { version } = (await app.request('policy.show')).value
  await app.request('policy.set', { text: 'maxChangedLines: 123' })
  await expect(button('Save policy')).toHaveAccessibleDescription(/has come into force since this opened/)
  expect((await app.request('policy.set', { text: '{}', replaces: version })).problem?.code).toBe('conflict')
  await dialog.press('Escape')
  await button('Discard').click()
})

test('a bad import is refused with its line, and a good one becomes the project’s own policy', async () => {
  const { page, button, dialog } = app
  await page.getByLabel('This project').check()
  await importPolicy('bad.yaml', 'maxFiles: 3\r\npathRules:\r\n  - glob: src/**\r\n    effect: forbid\r\n')
  await expect(dialog.getByRole('alert')).toContainText(/line 4: .*must be deny or protect/)
  await expect(dialog.locator('mark')).toHaveText('effect: forbid')
  await app.expectAccessible('policy-refused')
  await app.confirm('Close')
  await expect(page.getByLabel('Most files')).toHaveValue('10')

  await importPolicy('good.json', '{ "maxFiles": 3 }')
  await expect(region('What changes')).toContainText('10 → 3')
  await app.confirm('Import')
  await expect(page.getByLabel('Most files')).toHaveValue('3')
  expect((await app.request('policy.show')).value.policy.maxFiles).toBe(10)
  for (const [format, line] of Object.entries({ YAML: 'maxFiles: 3\n', JSON: '"maxFiles": 3,' })) {
    await app.chooseInDialogs(join(scratch, format))
    await app.chooseFromMenu('Export', format)
    await expect(page.getByText(`Saved ${join(scratch, format)}`)).toBeVisible()
    expect(readFileSync(join(scratch, format), 'utf8')).toContain(line)
  }

  await button('Follow the default…').click()
  await expect(region('What changes')).toContainText('3 → 10')
  await app.confirm('Follow the default')
  await expect(page.getByLabel('Most files')).toHaveValue('10')
})

test('a developer reads the policy, tries a command, and is told why they can’t edit', async () => {
  const { page, button } = app
  await page.getByLabel('Most files').fill('77')
  await app.actAs('Demo developer')
  await expect(page.getByText('Read only.')).toBeVisible()
  await expect(page.getByLabel('Most files')).toBeDisabled()
  await expect(page.getByLabel('Most files')).toHaveValue('10')
  await expect(button('Import…')).toHaveAccessibleDescription(/may not edit the policy/)
  await page.getByLabel('Command', { exact: true }).fill('git push --force')
  await expect(region('Decision')).toContainText('It holds a destructive command')
  await app.resize(1024, 700)
  await app.expectAccessible('policy-small')
  await app.goTo('Overview')
  await expect(button('Reset…')).toHaveAccessibleDescription(/Ask an Admin/)
  await app.expectAccessible('overview-small')
})

test('a real admin replaces the demo actors, and can’t be removed while the last', async () => {
  const { page, button, dialog } = app
  await app.actAs('Demo admin')
  await app.chooseFromMenu(/^Actor:/, 'People and tokens')
  await expect(button('Set up a real admin…')).toBeVisible()
  await app.expectAccessible('people-small')
  await app.resize(1440, 900)
  await button('Set up a real admin…').click()
  await dialog.getByLabel('Name').fill('First admin')
  await dialog.getByLabel('Id', { exact: true }).fill('first')
  await dialog.getByLabel('Passphrase').fill(passphrase)
  await dialog.getByLabel('Repeat it').fill('another passphrase')
  await button('Retire the demo actors').click()
  await expect(dialog.getByRole('alert')).toContainText('passphrases differ')
  await app.expectAccessible('first-admin')
  await dialog.getByLabel('Repeat it').fill(passphrase)
  await app.confirm('Retire the demo actors')

  await expect(button('Actor: First admin')).toBeVisible()
  await expect(page.getByText('Demo identity')).toBeHidden()
  await expect(region('People').getByRole('rowheader')).toHaveText(['First admin You'])
  await expect(button('Remove First admin')).toHaveAccessibleDescription(/last Admin/)
})

test('a passphrase is changed from the actor menu, given the current one', async () => {
  const { button, dialog } = app
  await app.chooseFromMenu(/^Actor:/, 'Change your passphrase')
  await dialog.getByLabel('Current passphrase').fill('not the current one')
  await dialog.getByLabel('New passphrase').fill('a newer passphrase')
  await dialog.getByLabel('Repeat it').fill('a newer passphrase')
  await button('Change').click()
  await expect(dialog.getByRole('alert')).toContainText('not your current passphrase')
  await dialog.getByLabel('Current passphrase').fill(passphrase)
  await app.confirm('Change')
})

test('an agent’s token is shown once, and works until it is revoked', async () => {
  const { page, button, dialog } = app
  await button('Add agent…').click()
  await dialog.getByLabel('Id', { exact: true }).fill('night-fixer')
  await button('Add').click()
  const token = await dialog.getByText(/^cs_/).innerText()
  await app.expectAccessible('token')
  await app.confirm('Done')
  await expect(page.getByText(token)).toBeHidden()

  await elsewhere(async (service) => {
    expect(await service.signIn({ token })).toMatchObject({ id: 'night-fixer', owner: 'first' })
    await button('Revoke…').click()
    await app.confirm('Revoke')
    await expect(service.signIn({ token })).rejects.toThrow(/revoked/)
  })
})

test('a second admin signs in once the first has removed themselves, and a reset brings back the demo', async () => {
  const { page, button, dialog } = app
  await button('Add person…').click()
  await dialog.getByLabel('Name').fill('Second person')
  await dialog.getByLabel('Id', { exact: true }).fill('second')
  await dialog.getByLabel('Passphrase').fill(passphrase)
  await dialog.getByLabel('Repeat it').fill(passphrase)
  await app.confirm('Add')
  await button('Edit Second person').click()
  await dialog.getByLabel('Role').selectOption('Admin')
  await app.confirm('Save')
  await expect(button('Remove First admin')).toBeEnabled()
  await app.expectAccessible('people')
  await button('Remove First admin').click()
  await app.confirm('Remove')

  await page.getByLabel('Actor id').fill('second')
  await page.getByLabel('Passphrase').fill(passphrase)
  await button('Sign in').click()
  await expect(button('Actor: Second person')).toBeVisible()

  await app.goTo('Overview')
  await expect(region('Runtime')).toContainText('Real actors')
  await button('Reset…').click()
  await app.confirm('Archive and reset')
  await expect(button('Actor: Demo admin')).toBeVisible()
})
