import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { readTree, writeFiles } from '../support/folders.ts'
import { afterChecks, type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
const project = join(scratch, 'prices')
let app: App

const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@example.test', ...args], {
    cwd: project,
    encoding: 'utf8',
  })

const source = (add: string, label: string) =>
  `exports.add = (a, b) => ${add}\nexports.label = (cents) => ${label}\nexports.half = (n) => n / 2\n`

const tests = (...cases: [name: string, call: string, expected: unknown][]) =>
  [
    "const test = require('node:test')\nconst assert = require('node:assert')\nconst prices = require('./prices.js')\n",
    ...cases.map(
      ([name, call, expected]) =>
        `test('${name}', () => {\n  assert.equal(prices.${call}, ${JSON.stringify(expected)})\n})\n`,
    ),
  ].join('\n')

const group = (name: string) => app.change.getByRole('group', { name, exact: true })

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  writeFiles(project, {
    'package.json': JSON.stringify({ scripts: { test: 'node --test', lint: 'node --check tool.js' } }),
    'tool.js': '\n',
    'prices.js': source('a - b', '`${cents}c`'),
    'prices.test.js': tests(['adds', 'add(2, 3)', 5], ['labels', 'label(5)', '5c'], ['halves', 'half(8)', 4]),
  })
  git('init', '-qb', 'main')
  git('config', 'user.name', 'Ann')
  git('config', 'user.email', 'ann@example.test')
  git('config', 'commit.gpgSign', 'false')
  git('add', '.')
  git('commit', '-qm', 'Start')
  git('switch', '-qc', 'cents')
  writeFiles(project, { 'prices.js': source('a + b', '`${cents}c`') })
  git('commit', '-qam', 'Add, and spell out cents')
  writeFiles(project, {
    'prices.js': source('a + b', '`${cents} cents`'),
    'prices.test.js': tests(
      ['adds', 'add(2, 3)', 5],
      ['labels', 'label(5)', '5 cents'],
      ['takes half', 'half(8)', 4],
      ['adds a refund', 'add(2, -3)', -1],
      ['adds nothing', 'add(2, 0)', 2],
    ),
  })
  app = await launch(join(scratch, 'home'), project)
  await app.confirm('Trust and run checks')
})
test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('a project with work opens on proving it, and the proof shows its tests by case', async () => {
  const { page, button, change } = app
  await expect(page.getByRole('radiogroup')).toHaveText(/^This branchUncommittedSince a git ref$/)
  git('add', 'prices.js')
  await page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await expect(page.getByRole('radiogroup')).toContainText('Staged')
  await app.expectAccessible('prove')

  await button('Prove my changes').click()
  await expect(change).toContainText('Work in place, against main', afterChecks)
  await expect(group('Fixed')).toHaveText(/\(1\).*> adds$/)
  await expect(group('Added as proof')).toHaveText(/\(1\).*adds a refund$/)
  await expect(group('Added')).toHaveText(/\(1\).*adds nothing$/)
  await expect(group('Rewritten')).toContainText(/labels.*-.*"5c".*\+.*"5 cents"/)
  await expect(group('Moved')).toContainText(/halves → .*takes half/)
  await expect(button('Edit the proposal')).toBeHidden()
  await expect(change.locator('.line-insert').first()).toBeVisible()
  await app.expectAccessible('by-case')
})

test('a proof counts its tests, and can be cancelled', async () => {
  const { page } = app
  const original = readTree(project)['prices.test.js']
  writeFiles(project, {
    'prices.test.js': `${original}test('waits', () => new Promise((done) => setTimeout(done, 600_000)))\n`,
  })
  await app.goTo('Overview')
  await app.button('Prove my changes').click()
  await page.getByText('Uncommitted', { exact: true }).click()
  await page.keyboard.press('ControlOrMeta+Enter')
  const status = page.getByRole('region', { name: 'Work in progress' })
  await expect(status).toContainText(
    /Proving your changes: test \(with the change\)\d of \d tests/,
    afterChecks,
  )
  await expect(page.getByRole('log', { name: 'Checks so far' })).toContainText('3 passed, 0 failed')
  await app.expectAccessible('proving')
  await status.getByRole('button', { name: 'Cancel' }).click()
  await expect(status).toBeHidden()
  expect((await app.request('change.list')).value).toMatchObject([{ revision: 1 }])
  writeFiles(project, { 'prices.test.js': original })
})

test('the work is recorded, committed with its statement and undone, and no file is written', async () => {
  const { button, change, dialog } = app
  const sources = () => Object.entries(readTree(project)).filter(([path]) => !path.startsWith('.git'))
  const files = sources()
  await app.goTo('Changes')
  await button('Approve').click()
  await app.confirm('Approve')
  await button('Record as applied').click()
  await expect(button('Undo')).toBeVisible()
  await button('Commit…').click()
  await dialog.getByLabel('Message (optional)').fill('Spell out cents')
  await app.expectAccessible('commit')
  await dialog.getByRole('button', { name: 'Commit', exact: true }).click()
  await expect(dialog).toBeHidden(afterChecks)
  expect(git('log', '-1', '--format=%s %(trailers:keyonly)')).toMatch(
    /^Spell out cents Countersign-Statement/,
  )
  expect(git('status', '--short')).toBe('')
  await button('Undo').click()
  await expect(dialog).toContainText('your files stay as they are')
  await app.confirm('Undo')
  await expect(change).toContainText('Undone')
  expect(sources()).toEqual(files)
})

test('with one thing to prove, the menu starts at once, and what fails says why', async () => {
  git('switch', '-qC', 'main')
  writeFiles(project, { 'prices.js': source('a * b', '`${cents} cents`'), 'tool.js': 'let let\n' })
  await app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('proveWork')!.click())
  await expect(group('Regressed')).toContainText(/adds.*6 == 5/s, afterChecks)
  await expect(app.change.getByRole('region', { name: 'Proof' })).toContainText(/lint.*SyntaxError/s)
  await app.expectAccessible('regressed')
})
