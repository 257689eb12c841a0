import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { readTree, writeFiles } from '../support/folders.ts'
import { type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
let app: App

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  app = await launch(join(scratch, 'home'))
})
test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('with no key, the demo goes from five failing tests to none', async () => {
  const { page, button } = app
  await expect(button('Try the demo')).toBeVisible()
  await app.expectAccessible('welcome')
  await button('Try the demo').click()
  await expect(page.getByText('no code leaves this computer')).toBeVisible()
  await app.expectAccessible('new-review')
  await app.review()
  await expect(page.getByText('1 → 6 passing')).toBeVisible()
  await expect(app.row(/Found by search.*Proven/)).toHaveCount(5)
  await expect(button('Set a model')).toBeVisible()
})

test('its six unseen faults are listed, marked in the code, filtered, dismissed and exported', async () => {
  const { page, button, dialog } = app
  await page.getByRole('tab', { name: 'Findings' }).click()
  const places = [
    'config.js',
    'quantity-box.js',
    'reviews.js',
    'index.html',
    'ProductList.jsx',
    'ProductList.jsx',
  ]
  await expect(app.row(/./)).toContainText(places)
  await app.row('quantity-box.js').click()
  await expect(page.locator('.squiggly-error')).toBeVisible()
  await expect(button('Fix this')).toHaveAccessibleDescription(/needs a model/)
  await app.expectAccessible('finding')

  await page.getByLabel('Show', { exact: true }).selectOption('Security')
  await expect(app.row(/./)).toHaveCount(3)
  await button('Dismiss…').click()
  await dialog.getByLabel('Reason').fill('The box only takes digits')
  await app.confirm('Dismiss')
  await expect(app.row(/./)).toHaveCount(2)
  await page.getByLabel('Show', { exact: true }).selectOption('Dismissed')
  await expect(app.row(/./)).toContainText(['quantity-box.js'])

  await app.chooseInDialogs(join(scratch, 'findings.sarif'))
  await button(/^Report/).click()
  await app.chooseFromMenu('Export', 'Findings as SARIF')
  await expect(page.getByText(/^Saved .*findings.sarif/)).toBeVisible()
  const { results } = JSON.parse(readFileSync(join(scratch, 'findings.sarif'), 'utf8')).runs[0]
  expect(results.filter(({ properties }) => properties.category === 'security')).toHaveLength(2)
})

test('a change is read, applied and undone from the keyboard', async () => {
  const { page, change, dialog, button } = app
  const project = await app.projectPath()
  const original = readTree(project)
  await page.keyboard.press('ControlOrMeta+3')
  const titles = page.locator('[role=option] .row-title')
  await expect(change.getByRole('heading', { level: 1 })).toBeVisible()
  await expect(page.getByRole('tab', { name: 'History' })).toBeVisible()
  await page.keyboard.press('j')
  await expect(change.getByRole('heading', { level: 1 })).toHaveText(await titles.nth(1).innerText())
  await page.keyboard.press('k')
  await expect(change.getByRole('heading', { level: 1 })).toHaveText(await titles.nth(0).innerText())
  await expect(change.getByLabel(/^Reviewed/)).not.toBeChecked()
  await page.keyboard.press('r')
  await expect(change.getByLabel(/^Reviewed/)).toBeChecked()

  const next = await titles.nth(1).innerText()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(dialog).toContainText(/Warning.*search/i)
  await expect(dialog.getByRole('button', { name: 'Cancel' })).toBeFocused()
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  await expect(change.getByRole('heading', { level: 1 })).toHaveText(next)
  expect(readTree(project)).not.toEqual(original)
  await button('Undo').press('Enter')
  await expect(page.getByText('The change was undone.')).toBeVisible()
  expect(readTree(project)).toEqual(original)
})

test('an empty folder and a folder with no tests each name the cause and the next step', async () => {
  const { page, button } = app
  async function openAndReview(name: string) {
    await app.chooseInDialogs(join(scratch, name))
    await app.chooseFromMenu(/^Project:/, 'Open folder')
    await expect(app.dialog).toContainText(`Trust ${name}?`)
    await app.confirm('Trust and run checks')
    await app.review()
  }
  mkdirSync(join(scratch, 'empty'))
  await openAndReview('empty')
  await expect(page.getByRole('note')).toContainText(/no source files.*Open the folder that holds/)

  writeFiles(join(scratch, 'untested'), { 'index.js': 'export const answer = 42\n' })
  await openAndReview('untested')
  await expect(page.getByRole('note').first()).toContainText(
    /No test command was found.*Add tests, or set the test command/,
  )
  await button('Edit the checks').click()
  await page.getByLabel('Test', { exact: true }).fill('node index.js')
  await button('Save').click()
  await expect(page.getByText('Edited here.')).toBeVisible()
  await app.expectAccessible('settings-checks')
})
