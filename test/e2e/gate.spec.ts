import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { writeFiles } from '../support/folders.ts'
import { afterChecks, type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
let app: App
let project: string

const fix = `Subject: [PATCH] Take the discount off the price

--- a/src/cart.js
+++ b/src/cart.js
@@ -14,3 +14,3 @@
   const discount = Math.round((cents * percent) / 100);
-  return cents + discount;
+  return cents - discount;
 }
`

async function show(title: string) {
  await app.row(title).click()
  await expect(app.change.getByRole('heading', { level: 1 })).toHaveText(title)
}

/** Asks for the apply without the button, to show that it is the service that refuses. */
async function applyDirectly(title: string) {
  const { id } = (await app.request('change.list')).value.find((change) => change.title === title)
  return (await app.request('change.apply', { changes: [{ id }] })).problem?.message
}

async function approve(comment = '') {
  await app.button('Approve').click()
  await app.dialog.getByLabel('Comment').fill(comment)
  await app.confirm('Approve')
}

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  app = await launch(join(scratch, 'home'))
  await app.button('Tour the approvals').click()
  await expect(app.row(/./)).toHaveCount(5, afterChecks)
  project = await app.projectPath()
})
test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('a small proven fix is auto-approved', async () => {
  const { change, button } = app
  writeFiles(scratch, { 'fix.patch': fix })
  await app.chooseInDialogs(join(scratch, 'fix.patch'))
  await button('Propose a patch file…').click()
  await expect(change.getByRole('heading', { level: 1 })).toHaveText(
    'Take the discount off the price',
    afterChecks,
  )
  await expect(change.getByRole('complementary')).toContainText(/Auto-approved.*Proven/)
  await button('Apply').click()
  await expect(button('Undo').first()).toBeVisible()
  expect(readFileSync(join(project, 'src/cart.js'), 'utf8')).toContain('cents - discount')
  await button('Dismiss').click()
})

test('a protected path needs an approval, which the viewer can’t give', async () => {
  const { change, button, page } = app
  await show('Run the tests on every push')
  await expect(change.getByRole('region', { name: 'Guardrails' })).toContainText('.github/workflows/test.yml')
  await expect(button('Apply')).toHaveAccessibleDescription(/needs 1 approval/)
  await app.actAs('Demo viewer')
  await expect(button('Approve')).toBeDisabled()
  await expect(button('Approve')).toHaveAccessibleDescription(/Viewer role may not approve/)
  await expect(page.getByText('Awaiting you', { exact: true })).toBeHidden()

  await app.actAs('Demo developer')
  await approve()
  await expect(button('Apply')).toBeEnabled()
})

test('a high score needs two people', async () => {
  const { change, button } = app
  await show('Drop the loyalty cards table')
  await approve('The cards were exported last week.')
  await expect(button('Approve')).toHaveAccessibleDescription(/different person/)
  await expect(change).toContainText('The cards were exported last week.')
  expect(await applyDirectly('Drop the loyalty cards table')).toMatch(/1 more approval/)
  await app.expectAccessible('two-approvers')

  await app.actAs('Demo lead reviewer')
  await approve()
  await button('Apply').click()
  await expect(app.page.getByRole('region', { name: 'Last apply' })).toBeVisible()
  expect(existsSync(join(project, 'db/migrations/007-drop-loyalty-cards.sql'))).toBe(true)
  await button('Dismiss').click()
})

test('a denied path can’t be applied by an admin, and asking why explains it', async () => {
  const { change, button } = app
  await app.actAs('Demo admin')
  await show('Add storefront replicas for the holidays')
  await expect(button('Apply')).toBeDisabled()
  expect(await applyDirectly('Add storefront replicas for the holidays')).toMatch(/blocked, for every role/)
  expect(existsSync(join(project, 'infra'))).toBe(false)

  await change.getByRole('tab', { name: 'Ask' }).click()
  await button('Why is this blocked?').click()
  await expect(change.getByRole('log')).toContainText(/No model is set[^]*infra\/prod/)
  await app.expectAccessible('blocked-chat')
})

test('incident mode stops an apply', async () => {
  const { page, button, dialog } = app
  await show('Run the tests on every push')
  await button('Incident mode').click()
  await dialog.getByLabel('Reason').fill('Checkout is down')
  await app.confirm('Start incident mode')
  await expect(page.getByRole('region', { name: 'Incident' })).toContainText('Checkout is down')
  await expect(button('Apply')).toHaveAccessibleDescription(/Incident mode is on/)
  expect(await applyDirectly('Run the tests on every push')).toMatch(/Incident mode is on/)
  expect(existsSync(join(project, '.github'))).toBe(false)
  await app.expectAccessible('incident')

  await button('End…').click()
  await app.confirm('End incident mode')
  await expect(button('Apply')).toBeEnabled()
})

test('at 1024×700, the list, the diff, the decision and the actions are all in view', async () => {
  const { page, change, button } = app
  await app.resize(1024, 700)
  await show("Translate the basket's label")
  await page.keyboard.press(']')
  await expect(change.locator('[aria-current=true]')).toContainText('da.json')
  for (const part of [button('Apply'), button('Apply all'), button(/^Actor:/), change.locator('.stamp')]) {
    await expect(part).toBeInViewport({ ratio: 1 })
  }
  const diff = await change.locator('.code-surface').boundingBox()
  expect(Math.min(diff!.width, diff!.height)).toBeGreaterThan(250)
  await app.expectAccessible('small')
})

test('Apply all takes an approved change along with those that need no approval', async () => {
  await app.button('Apply all').click()
  await expect(app.dialog.getByRole('checkbox')).toHaveCount(3)
  await expect(app.dialog.getByRole('note')).toContainText('risk')
  await app.expectAccessible('apply-all')
  await app.dialog.getByRole('button', { name: 'Apply', exact: true }).click()
  await expect(app.page.getByRole('region', { name: 'Last apply' })).toContainText(
    'Applied 3 changes',
    afterChecks,
  )
  expect(existsSync(join(project, '.github/workflows/test.yml'))).toBe(true)
})

test('once real actors are set up, acting as one takes their passphrase', async () => {
  const { page, button, dialog } = app
  await expect(page.getByText('Demo identity')).toBeVisible()
  await app.request('actor.add', {
    id: 'first',
    name: 'First admin',
    role: 'admin',
    passphrase: 'a long first passphrase',
  })
  await page.getByLabel('Actor id').fill('first')
  await page.getByLabel('Passphrase').fill('a long first passphrase')
  await app.expectAccessible('sign-in')
  await button('Sign in').click()
  await expect(button('Actor: First admin')).toBeVisible()
  await expect(page.getByText('Demo identity')).toBeHidden()

  await app.request('actor.add', {
    id: 'second',
    name: 'Second person',
    role: 'lead',
    passphrase: 'a long second passphrase',
  })
  await app.chooseFromMenu(/^Actor:/, 'Second person')
  await dialog.getByLabel('Passphrase').fill('not the passphrase')
  await dialog.getByRole('button', { name: 'Switch' }).click()
  await expect(dialog.getByRole('alert')).toContainText('passphrase')
  await dialog.getByLabel('Passphrase').fill('a long second passphrase')
  await app.confirm('Switch')
  await expect(button('Actor: Second person')).toBeVisible()
})

test('a real actor locks the window and signs out, and nothing can be done meanwhile', async () => {
  const { page, button } = app
  await app.goTo('Policy')
  await page.getByLabel('Most files').fill('7')
  await page.keyboard.press('ControlOrMeta+l')
  await expect(page.getByRole('heading', { name: 'Countersign is locked' })).toBeVisible()
  expect((await app.request('change.list')).problem?.code).toBe('unauthenticated')
  await app.expectAccessible('locked')
  await page.getByLabel('Passphrase').fill('a long second passphrase')
  await button('Unlock').click()
  await expect(page.getByLabel('Most files')).toHaveValue('7')

  await app.chooseFromMenu(/^Actor:/, 'Sign out')
  await page.getByLabel('Actor id').fill('first')
  await page.getByLabel('Passphrase').fill('a long first passphrase')
  await button('Sign in').click()
  await expect(page.getByLabel('Most files')).toHaveValue('10')
  const { events } = (await app.request('audit.list', { action: 'actor.switched', limit: 4 })).value
  expect(events.map(({ summary }) => summary).toReversed()).toEqual([
    'Second person locked the window',
    'Second person signed in',
    'Second person signed out',
    'First admin signed in',
  ])
})
