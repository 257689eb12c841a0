import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { writeFiles } from '../support/folders.ts'
import { afterChecks, type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
const project = join(scratch, 'sums')
const secret = 'Tangerine-Kettle-9182'
let app: App

const testFile = (body: string) =>
  `const test = require('node:test')\nconst assert = require('node:assert')\n${body}\n`

const chooseInMenuBar = (id: string) =>
  app.electron.evaluate(({ Menu }, item) => Menu.getApplicationMenu()!.getMenuItemById(item)!.click(), id)

const messages = () => app.page.getByRole('region', { name: 'Messages' })

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  writeFiles(project, {
    'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
    '.env': `API_PASSWORD=${secret}\n`,
    'add.js': 'exports.add = (a, b) => a + b\n',
    'add.test.js': testFile(`test('adds', () => assert.equal(require('./add.js').add(2, 3), 5))
      test('signs in', () => assert.fail('The server refused ${secret}'))`),
    'broken.test.js': testFile(`throw new Error('No fixture was made')`),
  })
  app = await launch(join(scratch, 'home'), project)
  await app.confirm('Trust and run checks')
})
test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('a report says why each test still fails, with secrets masked', async () => {
  const report = app.page.getByRole('main')
  await app.review()
  await report.locator('summary', { hasText: 'signs in' }).click()
  await expect(report.locator('pre', { hasText: 'The server refused' })).toBeVisible()
  await report.locator('summary', { hasText: 'broken.test.js, outside any test' }).click()
  await expect(report.locator('pre', { hasText: 'No fixture was made' })).toBeVisible()
  await expect(report.locator('pre', { hasText: secret })).toHaveCount(0)
  await app.expectAccessible('still-failing')
})

test('a menu item with nothing to act on says so', async () => {
  await chooseInMenuBar('skip')
  await expect(messages()).toContainText('“Skip” has nothing to act on here.')
})

test('an error stays until the user goes on working', async () => {
  writeFiles(scratch, { 'prose.patch': 'Please fix it.\n' })
  await app.chooseInDialogs(join(scratch, 'prose.patch'))
  await chooseInMenuBar('proposePatch')
  await expect(messages()).toContainText('No diff')
  // The earlier warning goes by itself.
  await expect(messages()).not.toContainText('nothing to act on')
  await expect(messages()).toContainText('No diff')
  await expect(async () => {
    await app.page.keyboard.press('Shift')
    await expect(messages()).toBeEmpty({ timeout: 100 })
  }).toPass()
})

test('a broken test shows its failure, and one key does not sign the change', async () => {
  const { page, change, dialog } = app
  writeFiles(scratch, {
    'bad.patch':
      '--- a/add.js\n+++ b/add.js\n@@ -1 +1 @@\n-exports.add = (a, b) => a + b\n+exports.add = (a, b) => a * b\n',
  })
  await app.chooseInDialogs(join(scratch, 'bad.patch'))
  await chooseInMenuBar('proposePatch')
  await change.getByRole('button', { name: 'add.test.js > adds' }).click()
  await expect(dialog).toContainText('6 == 5')
  await app.expectAccessible('why-it-fails')
  await chooseInMenuBar('accept')
  await expect(messages()).toContainText('Close the dialog first.')
  await app.confirm('Close')

  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(dialog).toContainText(/Its proof is failing.*adds/)
  await app.confirm('Cancel')
  await expect(change).toContainText('Not yet signed')
})

test('a request for changes heads the change', async () => {
  // With no pause, as the palette's first use must lose no key.
  await app.page.keyboard.press('ControlOrMeta+k')
  await app.page.keyboard.type('request changes\n')
  await app.dialog.getByLabel('What should change?').fill('A sum is no product.')
  await app.confirm('Request changes')
  await expect(app.change.locator('header.subject')).toContainText(
    /admin asked for changes:.*A sum is no product/,
  )
  await app.expectAccessible('sent-back')
})

test('an edit is made and saved by keys, and quitting before that asks first', async () => {
  const { page, change } = app
  await page.keyboard.press('e')
  await expect(change.locator('[data-editable] .monaco-editor.focused')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.insertText('exports.add = (a, b) => b + a\n')
  expect(await app.warningOnClose()).toBe('Your edit of a change is not saved.')
  await page.keyboard.press('ControlOrMeta+s')
  await expect(change.getByLabel('Revision', { exact: true })).toHaveValue('2', afterChecks)
  await expect(change.getByRole('region', { name: 'Proof' })).toContainText('Passing')
  await expect(change.locator('.line-insert').first()).toBeVisible()
  await expect(change.getByText('Comparing…')).toHaveCount(0)
  await expect(change.locator('header.subject')).not.toContainText('asked for changes')
})

test('quitting with an unsaved policy asks first', async () => {
  await app.goTo('Policy')
  await app.page.getByLabel('Most files').fill('7')
  expect(await app.warningOnClose()).toBe('Your edits to the policy are not saved.')
  await app.page.keyboard.press('ControlOrMeta+s')
  await app.confirm('Cancel')
  await chooseInMenuBar('discard')
  await expect(app.page.getByLabel('Most files')).toHaveValue('10')
})

test('the log can be verified from any pane, and its events name their project', async () => {
  await chooseInMenuBar('verifyLog')
  await expect(app.dialog).toContainText('Verify')
  await app.page.keyboard.press('Escape')
  await expect(app.row('change.proposed').first()).toContainText('sums')
  await app.row('change.proposed').first().click()
  await expect(app.page.getByRole('complementary', { name: 'Event' })).toContainText(/Project\s*sums/)
  await app.expectAccessible('event-project')
})

test('under another project’s change, the terminal shows that project’s output', async () => {
  const { page } = app
  await app.request('change.propose', {
    path: project,
    title: 'Add a workflow',
    patch: '--- /dev/null\n+++ b/.github/workflows/ci.yml\n@@ -0,0 +1 @@\n+on: push\n',
  })
  await chooseInMenuBar('openDemo')
  await expect(app.button('Start review')).toBeVisible()
  await app.goTo('Changes')
  await app.row('Add a workflow').click()
  if (await app.button('Show the terminal').isVisible()) await app.button('Show the terminal').click()
  await page.getByRole('tab', { name: 'Terminal' }).click()
  await expect(page.locator('.xterm-rows')).toContainText("operator: 'fail'")
})

test('quitting during a run asks first, but a signal ends the app and cancels the run', async () => {
  writeFiles(project, {
    'endless.test.js': testFile(`test('waits', () => new Promise(() => setInterval(() => {}, 99)))`),
  })
  const { id } = (await app.request('run.review', { path: project })).value
  await expect(app.page.getByRole('region', { name: 'Run in progress' })).toContainText('checks')
  expect(await app.warningOnClose()).toBe('A run is going on, and will be cancelled.')

  const closed = app.electron.waitForEvent('close')
  process.kill(await app.electron.evaluate(() => process.pid), 'SIGTERM')
  await closed
  app = await launch(join(scratch, 'home'))
  expect((await app.request('run.show', { id })).value.end).toBe('cancelled')
})
