import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import Database from 'better-sqlite3'
import { openService } from '../../src-main/host/service.ts'
import { newFilePatch } from '../support/api.ts'
import { writeFiles } from '../support/folders.ts'
import { type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
const home = join(scratch, 'home')
// With no tests, its proofs are quick and each change needs an approval.
const project = join(scratch, 'notes')
let app: App
let other: Awaited<ReturnType<typeof openService>>

/** Someone at the command line, on the same store. */
const as = async (actor: string, name, input = {}) =>
  other.call(name, input, { actor: await other.signIn({ actor }), door: 'cli' })

const propose = (title: string, patch = newFilePatch(`${title}.txt`)) =>
  as('developer', 'change.propose', { path: project, title, patch })

const heading = () => app.change.getByRole('heading', { level: 1 })
const revision = () => app.change.getByLabel('Revision', { exact: true })
const editor = () => app.change.locator('[data-editable] .editor.modified')

async function typeAtEnd(text: string) {
  await expect(app.change.locator('[data-editable] .monaco-editor.focused')).toBeVisible()
  await app.page.keyboard.press('ControlOrMeta+End')
  await app.page.keyboard.insertText(text)
}

/** Two presses as the page sees them, 150 ms apart by their own clock, however late the second is handled. */
async function pressTwice(between: () => Promise<void>) {
  const devtools = await app.page.context().newCDPSession(app.page)
  const first = Date.now() / 1000
  const press = (timestamp: number) =>
    devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', modifiers: 2, timestamp })
  await press(first)
  await between()
  await press(first + 0.15)
  await expect(app.page.getByRole('region', { name: 'Messages' })).toContainText('so it was not taken')
  await app.button('Dismiss message').evaluateAll((all) => all.forEach((each) => each.click()))
}

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  writeFiles(project, { 'index.js': 'export {}\n' })
  app = await launch(home, project)
  await app.confirm('Trust and run checks')
  other = await openService({ home })
})
test.afterAll(async () => {
  await other.close()
  await app.close()
  removeFolder(scratch)
})

test('a second press of the key lands neither on the next change nor on a dialog', async () => {
  const [first, second] = [await propose('first'), await propose('second'), await propose('third')]
  await app.goTo('Changes')
  await app.row('first').click()
  await pressTwice(() => expect(heading()).toHaveText('second'))
  expect(await as('lead', 'change.show', second)).toMatchObject({ status: 'pending' })

  await app.row('first').click()
  await expect(app.change).toContainText('Approved by admin')
  await app.page.keyboard.press('u')
  await pressTwice(() => expect(app.dialog).toContainText('Apply this change?'))
  await app.confirm('Cancel')
  expect(await as('lead', 'change.show', first)).toMatchObject({ status: 'approved' })
})

test('a comment outlives its dialog, and a request for changes keeps the reviewer’s place', async () => {
  const { page, dialog } = app
  await app.row('second').click()
  await app.chooseFromMenu('More actions', 'Request changes')
  await dialog.getByLabel('What should change?').fill('Say who it is for')
  await page.keyboard.press('Escape')
  await app.chooseFromMenu('More actions', 'Request changes')
  await expect(dialog.getByLabel('What should change?')).toHaveValue('Say who it is for')
  await app.expectAccessible('kept-comment')
  await app.confirm('Request changes')
  await expect(app.change).toContainText('admin asked for changes')
  await page.keyboard.press('j')
  await expect(heading()).toHaveText('third')

  await page.keyboard.press('a')
  await page.keyboard.type('just asking')
  await expect(page.getByLabel('Ask about this change')).toHaveValue('just asking')
  await page.getByLabel('Ask about this change').clear()
})

test('a dialog still asks what it asked once someone else has acted, and the gate refuses it', async () => {
  const { button, dialog } = app
  await button('Incident mode').click()
  await as('lead', 'incident.set', { enabled: true, reason: 'Checkout is down' })
  await expect(button('Start incident mode')).toHaveAccessibleDescription(/lead has started incident mode/)
  await expect(dialog.getByRole('heading')).toHaveText('Start incident mode?')
  await app.expectAccessible('overtaken')
  expect((await app.request('incident.set', { enabled: false, seenAt: null })).problem?.code).toBe('conflict')
  await app.confirm('Cancel')
  await as('lead', 'incident.set', { enabled: false })

  await app.change.getByRole('button', { name: 'Skip to Ask' }).focus()
  await button('Approve').click()
  const { id, digest } = (await as('developer', 'change.list')).find(({ title }) => title === 'third')
  await as('developer', 'change.revise', { id, digest, files: [{ path: 'third.txt', text: 'bye\n' }] })
  await expect(button('Approve')).toHaveAccessibleDescription(/Revision 2 has arrived/)
  await app.confirm('Cancel')
})

test('edits of two files are saved together, and what is typed during the save stays open', async () => {
  const { page, button } = app
  await propose('pair', newFilePatch('a.txt', 'a') + newFilePatch('b.txt', 'b'))
  await app.row('pair').click()
  await page.keyboard.press('e')
  await typeAtEnd('in a\n')
  await button(/b\.txt/).click()
  await page.keyboard.press('e')
  await typeAtEnd('in b\n')
  await app.expectAccessible('two-edits')

  // While the store is locked, the save can't end.
  const store = new Database(join(home, 'store.db')).exec('begin immediate')
  await page.keyboard.press('ControlOrMeta+s')
  await page.keyboard.insertText('during\n')
  await expect(editor()).toContainText('during')
  store.close()
  await expect(app.change.getByRole('complementary')).toContainText('Revision 2')
  await expect(button('Save as a new revision')).toBeEnabled()
  await page.keyboard.insertText('after\n')
  await expect(editor()).toContainText(/in\sb.*during.*after/)
})

test('an edit stays with its author, outlives the app, and moves to a revision that arrives', async () => {
  await app.actAs('Demo lead reviewer')
  await expect(app.button('Approve')).toBeEnabled()
  await expect(editor()).toBeHidden()

  const { id, digest } = (await as('developer', 'change.list')).find(({ title }) => title === 'pair')
  await as('developer', 'change.revise', {
    id,
    digest,
    files: [{ path: 'b.txt', text: 'theirs\nb\nin b\n' }],
  })
  const closed = app.electron.waitForEvent('close')
  process.kill(await app.electron.evaluate(() => process.pid), 'SIGTERM')
  await closed
  app = await launch(home)
  const { button } = app
  await app.goTo('Changes')
  await app.row('pair').click()
  await expect(editor()).toContainText('during')
  await app.expectAccessible('edit-outdated')
  await button('Show the latest').click()
  await expect(editor()).toContainText(/theirs.*during/)
  await button('Save as a new revision').click()
  await expect(revision()).toHaveValue('4')

  await button('Approve').click()
  await app.confirm('Approve')
  await button('Apply').click()
  await expect(app.page.getByRole('region', { name: 'Last apply' })).toBeVisible()
  const written = ['a.txt', 'b.txt'].map((name) => readFileSync(join(project, name), 'utf8'))
  expect(written).toEqual(['a\nin a\n', 'theirs\nb\nin b\nduring\nafter\n'])
})
