import { execFile } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from '@playwright/test'
import { writeFiles } from '../support/folders.ts'
import { startModelServer } from '../support/model-server.ts'
import { afterChecks, type App, commandLine, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
const home = join(scratch, 'home')
const [first, second, third, dropped] = ['first é', 'second', 'third', 'dropped'].map((name) =>
  join(scratch, name),
)
const markup = '<img src=x onerror="window.ran=1"><b id="injected">bold</b>'
let app: App

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  for (const folder of [first, second, third, dropped]) writeFiles(folder, { 'index.js': 'export {}\n' })
  app = await launch(home, first)
})
test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('a folder named at launch is opened, and trust is asked for first', async () => {
  await expect(app.dialog).toContainText('Trust first é?')
  await app.expectAccessible('trust')
  await app.confirm('Read only')
  await expect(app.page.getByRole('banner')).toContainText(/first é.*Not trusted/)
})

test('the page is sandboxed and isolated, and can’t load, reach or open anything else', async () => {
  const { page, electron } = app
  const preferences = await electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })

  const server = await startModelServer([])
  const before = page.url()
  const outcomes = await page.evaluate(async (url) => {
    const script = document.createElement('script')
    script.textContent = 'window.ran = 1'
    document.body.append(script)
    return {
      node: [typeof require, typeof process],
      inlineScript: 'ran' in window,
      fetch: await fetch(url, { mode: 'no-cors' }).then(
        () => 'allowed',
        () => 'refused',
      ),
      newWindow: window.open(url),
      permission: await Notification.requestPermission(),
    }
  }, server.baseUrl)
  expect(outcomes).toEqual({
    node: ['undefined', 'undefined'],
    inlineScript: false,
    fetch: 'refused',
    newWindow: null,
    permission: 'denied',
  })
  await server.close()
  expect(server.headers).toEqual([])
  expect(page.url()).toBe(before)
})

test('the page can’t vouch for evidence, write to the log, or name a path of its own', async () => {
  const codeOf = async (name: string, input: unknown) => (await app.request(name, input)).problem?.code
  for (const name of [
    'gate.submit',
    'gate.attachEvidence',
    'gate.markStale',
    'gate.lease',
    'gate.settle',
    'audit.record',
    'constructor',
  ]) {
    expect(await codeOf(name, {}), name).toBe('forbidden')
  }
  const out = join(scratch, 'named-by-the-page.jsonl')
  expect(await codeOf('audit.export', { format: 'jsonl', out })).toBe('forbidden')
  await app.chooseInDialogs(join(scratch, 'chosen.jsonl'))
  await app.request('desktop.exportAudit', { format: 'jsonl', out })
  expect([existsSync(out), existsSync(join(scratch, 'chosen.jsonl'))]).toEqual([false, true])
  expect(await codeOf('project.open', { path: second })).toBe('forbidden')
  expect(await codeOf('change.show', { id: 7 })).toBe('invalid')
  expect(await codeOf('desktop.setTheme', { theme: 'purple' })).toBe('invalid')
})

test('markup in a title, a reason and a file stays text', async () => {
  const { page, change } = app
  const patch = `--- /dev/null\n+++ b/page.html\n@@ -0,0 +1 @@\n+${markup}\n`
  await app.request('change.propose', {
    path: first,
    patch,
    title: markup,
    reason: markup,
    commands: ['echo done'],
  })
  await app.goTo('Changes')
  await expect(change.getByRole('heading', { level: 1 })).toHaveText(markup)
  await expect(change.locator('.view-lines')).toContainText('onerror')
  await expect(change).toContainText('Commands can’t be undone')
  await expect(page.locator('#injected, img')).toHaveCount(0)
  await app.expectAccessible('commands')
})

test('the palette, the menus and the help come from one table of commands', async () => {
  const { page, dialog, electron } = app
  await page.keyboard.press('ControlOrMeta+k')
  await expect(dialog.getByRole('option', { name: /Recent|first é/ })).toBeVisible()
  await app.expectAccessible('palette')
  await page.keyboard.type('new task')
  await page.keyboard.press('Enter')
  await page.getByLabel('What should be done?').pressSequentially('j?')
  await expect(page.getByLabel('What should be done?')).toHaveValue('j?')

  await electron.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('help')!.click())
  await expect(dialog).toContainText('Next hunk')
  await app.expectAccessible('shortcuts')
  await app.confirm('Close')
})

test('a second launch and a drop each open their folder in this window', async () => {
  const { page, electron, dialog } = app
  const program = await electron.evaluate(() => process.execPath)
  for (const folder of [second, third]) {
    const { args, env } = commandLine(home, folder)
    await promisify(execFile)(program, args, { env })
    await expect(dialog).toContainText('Trust second?')
  }
  await app.button('Read only').click()
  await expect(dialog).toContainText('Trust third?')
  await app.confirm('Read only')

  const devtools = await page.context().newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 400,
      data: { items: [], files: [dropped], dragOperationsMask: 1 },
    })
  }
  await expect(dialog).toContainText('Trust dropped?')
  await app.confirm('Trust and run checks')
})

test('a change that conflicts with the user’s edit goes stale, and its command runs only once it is applied', async () => {
  const { page, button, change } = app
  const patch = '--- a/index.js\n+++ b/index.js\n@@ -1 +1 @@\n-export {}\n+export const one = 1\n'
  await app.request('change.propose', {
    path: dropped,
    patch,
    title: 'Export one',
    commands: ['echo after the apply'],
  })
  await app.goTo('Changes')
  await app.row('Export one').click()
  await expect(change.getByRole('heading', { level: 1 })).toHaveText('Export one')
  async function approveAndApply() {
    await button('Approve').click()
    await app.confirm('Approve')
    await button('Apply').click()
    await button('Apply and run').click()
  }
  writeFiles(dropped, { 'index.js': 'export const mine = true\n' })
  await approveAndApply()
  await expect(app.dialog.getByRole('alert')).toContainText('index.js')
  await app.confirm('Cancel')
  await expect(change).toContainText('Stale.')
  await expect(page.locator('.xterm-rows')).toContainText('appears here')
  await expect(page.locator('.xterm-rows')).not.toContainText('after the apply')

  writeFiles(dropped, { 'index.js': 'export {}\n' })
  await button('Refresh it').click()
  await button('Show the latest').click()
  await approveAndApply()
  await expect(page.locator('.xterm-rows')).toContainText('after the apply')
  await expect(page.getByRole('region', { name: 'Last apply' })).toContainText('commands can’t be undone')
  await app.goTo('Review')
})

test('a check that floods the terminal can still be followed and cancelled', async () => {
  const { page, button } = app
  writeFiles(dropped, {
    'package.json': JSON.stringify({ scripts: { test: 'node flood.cjs' } }),
    'flood.cjs': `const line = 'x'.repeat(99) + '\\n'
      process.stdout.write(line.repeat(100_000), () => console.log('the flood is over'))
      setInterval(() => {}, 1000)`,
  })
  await button('Start review').click()
  await expect(page.locator('.xterm-rows')).toContainText('the flood is over', afterChecks)
  await app.goTo('Settings')
  await button('Cancel').click()
  await app.goTo('Review')
  await expect(button(/^Report/)).toContainText('Cancelled')
})

test('the window’s size, its panes’ sizes, the theme and the project are remembered', async () => {
  const listWidth = async () => Math.round((await app.page.getByLabel('Resize the list').boundingBox())!.x)
  await app.resize(1100, 720)
  await app.page.waitForFunction(() => innerWidth <= 1100)
  const before = await listWidth()
  await app.page.getByLabel('Resize the list').press('ArrowLeft')
  await expect.poll(listWidth).toBeLessThan(before - 10)
  const resized = await listWidth()
  await app.goTo('Settings')
  await app.button('General').click()
  await app.page.getByLabel('Dark').click()
  await expect(app.page.getByLabel('Dark')).toBeChecked()
  await app.close()

  app = await launch(home)
  await expect(app.button('Project: dropped')).toBeVisible()
  await app.goTo('Review')
  await expect.poll(async () => Math.abs((await listWidth()) - resized)).toBeLessThanOrEqual(1)
  expect(
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize()),
  ).toEqual([1100, 720])
  expect(await app.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true)
})

test('a damaged store gets a message, and is left as it is', async () => {
  const store = (await app.request('runtime.show')).value.datastore.location
  await app.close()
  writeFileSync(store, 'This is no database, whatever its name says.')
  app = await launch(home)
  await expect(app.page.getByRole('main')).toContainText(/can’t read its store.*damaged/)
  expect(readFileSync(store, 'utf8')).toBe('This is no database, whatever its name says.')
})

test('the page can’t navigate away', async () => {
  const { page, electron } = app
  const server = await startModelServer([])
  const prevented = electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    return new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    )
  })
  await electron.evaluate(() => null)
  await page.evaluate((url) => location.assign(url), server.baseUrl)
  expect(await prevented).toBe(true)
  await server.close()
  expect(server.headers).toEqual([])
})
