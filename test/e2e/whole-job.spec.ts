import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { readTree } from '../support/folders.ts'
import { httpReply, promptOf, type Reply, startModelServer } from '../support/model-server.ts'
import { afterChecks, type App, launch, removeFolder, scratchFolder } from './launch.ts'

const KEY = 'the-right-key-for-the-scripted-server'
const edit = (path: string, old: string, replacement: string) => ({
  name: 'edit_file',
  args: { path, old, new: replacement },
})
const finish = (title: string, reason: string) => ({ name: 'finish_change', args: { title, reason } })

const home = scratchFolder()
const replies: (Reply | Promise<Reply>)[] = []
let server: Awaited<ReturnType<typeof startModelServer>>
let app: App
let project: string
let original: Record<string, string>

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  server = await startModelServer(() => replies.shift() ?? 'Done.', { apiKey: KEY })
  app = await launch(home)
})
test.afterAll(async () => {
  await server.close()
  await app.close()
  removeFolder(home)
})

test('an unreachable endpoint and a wrong key each name the cause and the next step', async () => {
  const { page, button } = app
  const stopped = await startModelServer([])
  await stopped.close()
  await app.goTo('Settings')
  await page.getByLabel('Base URL').fill(stopped.baseUrl)
  await page.getByLabel('Model', { exact: true }).and(page.locator('input')).fill('scripted')
  await button('Test connection').click()
  await expect(page.getByRole('alert')).toContainText(
    /Could not reach 127.0.0.1.*Check that the server is running/,
  )

  await page.getByLabel('Base URL').fill(server.baseUrl)
  await page.getByLabel('API key').fill('a-wrong-key')
  await button('Test connection').click()
  await expect(page.getByRole('alert')).toContainText(/refused the API key. Check the key in Settings/)
  await app.expectAccessible('settings-model')
})

test('a model is set up, and its key never comes back to the page', async () => {
  const { page, button } = app
  const endpoint = page.getByRole('region', { name: 'Endpoint' })
  await expect(endpoint).toContainText(`${new URL(server.baseUrl).host} will receive the code`)
  await page.getByLabel('API key').fill(KEY)
  await button('List models').click()
  await expect(endpoint).toContainText('The endpoint lists 1 model.')
  await button('Test connection').click()
  await expect(endpoint).toContainText('answered in')
  const onDisk = () => readFileSync(join(home, 'window/drafts.json'), 'utf8')
  await page.getByLabel('Turns').fill('33')
  await app.goTo('Overview')
  await app.goTo('Settings')
  await expect(page.getByLabel('Turns')).toHaveValue('33')
  await expect(endpoint).toContainText('Not saved yet')
  await expect(() => expect(onDisk()).toContain('"turns":"33"')).toPass()
  expect(onDisk()).not.toContain(KEY)
  await endpoint.getByRole('button', { name: 'Save' }).click()
  await expect(endpoint).toContainText(/A key is (stored in the system keychain|held in memory)/)
  await expect(page.getByLabel('API key')).toHaveValue('')
  expect(JSON.stringify(await app.request('settings.show'))).not.toContain(KEY)

  await button('General').click()
  await page.getByLabel('Test-guided repair').uncheck()
  await page.getByRole('region', { name: 'Built-in fixers' }).getByRole('button', { name: 'Save' }).click()
  await expect(page.getByText('Saved: Built-in fixers.')).toBeVisible()
  await app.expectAccessible('settings-general')
})

test('a review retries a wrong first fix, and leaves the folder alone', async () => {
  const { page, button } = app
  const firstReply = Promise.withResolvers<Reply>()
  replies.push(
    firstReply.promise,
    'That should fix the discount.',
    {
      calls: [
        edit('src/cart.js', 'cents * discount', 'cents - discount'),
        edit('src/cart.js', 'line.quantiy', 'line.quantity'),
        finish(
          'Count and discount the basket correctly',
          'The count read a misspelt field, and the discount was added to the price.',
        ),
      ],
    },
    {
      calls: [
        edit('src/catalogue.js', 'page < lastPage', 'page <= lastPage'),
        edit('src/catalogue.js', 'listed || product', 'listed && product'),
        edit('src/receipt.js', 'order.customer.name', 'order.customer?.name'),
        finish(
          'Fix paging, ordering and guest receipts',
          'The last page had no link, unlisted products could be ordered, and a guest has no customer.',
        ),
      ],
    },
  )
  await app.goTo('Review')
  await button('Try the demo').click()
  await expect(page.getByText(`will go to ${new URL(server.baseUrl).host}`)).toBeVisible()
  project = await app.projectPath()
  original = readTree(project)
  await button('Start review').click()

  const status = page.getByRole('region', { name: 'Run in progress' })
  await expect(status).toContainText(/scripted is reviewing.*tokens.*Cancel/, afterChecks)
  // Only the last rows are drawn, and which those are depends on the Node that runs the demo.
  await expect(page.locator('.xterm-rows')).toContainText(/\.test\.js|ERR_ASSERTION|# fail|ℹ fail/)
  await expect(page.getByRole('region', { name: 'Failing' })).toContainText('a discount lowers the price')
  await app.expectAccessible('running')
  firstReply.resolve({ calls: [edit('src/cart.js', 'cents + discount', 'cents * discount')] })
  await expect(button('Export')).toBeVisible(afterChecks)

  const prompts = server.requests.map(promptOf)
  expect(prompts.find((prompt) => prompt.includes('That should fix'))).toMatch(
    /That should fix[^]*a discount lowers the price/,
  )
  expect(prompts.join()).not.toContain('Marmalade-Teapot')
  await expect(page.getByText('1 → 6 passing')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Still failing' })).toBeHidden()
  expect(readTree(project)).toEqual(original)
  await page.getByRole('tab', { name: 'Activity' }).click()
  await expect(page.getByRole('log', { name: 'Activity' })).toContainText('Proposed')
  await app.expectAccessible('report')
})

test('the diff is shown side by side with its proof, and Apply all makes the tests pass', async () => {
  const { page, change, button } = app
  await app.row('Count and discount').click()
  await expect(change.locator('.monaco-diff-editor.side-by-side')).toBeVisible()
  await expect(change.locator('.editor.original')).toContainText(/cents\s\+\sdiscount/)
  await expect(change.locator('.editor.modified')).toContainText(/cents\s-\sdiscount/)
  await expect(change.getByRole('region', { name: 'Proof' })).toContainText(
    /Proven.*Fixed.*a discount lowers the price/,
  )
  await app.expectAccessible('change')

  await button('Apply all').click()
  await expect(app.dialog.getByRole('button', { name: 'Apply', exact: true })).toBeEnabled()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByRole('region', { name: 'Last apply' })).toContainText(
    'Applied 2 changes',
    afterChecks,
  )
  expect(spawnSync('npm test', { cwd: project, shell: true }).status).toBe(0)
})

test('no file holds the key, and after a restart undo restores the exact bytes', async () => {
  await app.close()
  expect(Object.values(readTree(home)).filter((content) => content.includes(KEY))).toHaveLength(0)
  app = await launch(home)
  const { page, button } = app
  await app.goTo('Changes')
  await expect(page.getByText('No change is open')).toBeVisible()
  await page.getByRole('tab', { name: 'History' }).click()
  await button('Undo').click()
  await app.confirm('Undo')
  await expect(app.row('Undone')).toHaveCount(2)
  expect(readTree(project)).toEqual(original)
})

test('a task shows its plan first, can be steered, and keeps an opened test apart', async () => {
  const { page, button, change } = app
  await app.request('settings.set', { apiKey: KEY })
  await app.goTo('Review')
  await page.getByRole('tab', { name: 'Files' }).click()
  await app.row(/^receipt.js/).click()
  await page.locator('.view-line', { hasText: 'toFixed' }).click({ clickCount: 3 })
  await button('Use the selection in a task').click()
  await page.getByLabel('What should be done?').fill('Document the receipt helpers')
  await page.getByLabel('Tests that it may edit').fill('test/receipt.test.js')
  await expect(button('Remove test/receipt.test.js')).toBeVisible()
  await expect(button('Remove src/receipt.js:2')).toBeVisible()
  await app.expectAccessible('new-task')

  const files = ['src/receipt.js', 'test/receipt.test.js']
  const risk = { level: 'low', reason: 'Only comments change.' }
  const plan = JSON.stringify({
    summary: 'Document the receipt helpers',
    steps: ['Describe both functions', 'Say what the test covers'],
    files,
    commands: [],
    risk,
  })
  replies.push(plan, plan)
  await button('Start task').click()
  await button('Discard').click()
  await button('Edit the task').click()
  await expect(page.getByLabel('What should be done?')).toHaveValue('Document the receipt helpers')
  await expect(button('Remove src/receipt.js:2')).toBeVisible()
  await button('Start task').click()
  await expect(page.getByRole('region', { name: 'Previewed decision' })).toContainText('Approval required')
  await page.getByLabel('Steer the agent').fill('Keep each comment to one line')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('log', { name: 'Activity' })).toContainText('Keep each comment to one line')
  await app.expectAccessible('plan')

  replies.push({
    calls: [
      edit(files[0], 'export function formatPrice', '/** Dollars and cents. */\nexport function formatPrice'),
      edit(files[0], 'export function greeting', '/** The first line. */\nexport function greeting'),
      edit(files[1], "test('a receipt", "// A guest has no customer.\ntest('a receipt"),
      finish('Document the receipt helpers', 'Adds a line to each.'),
    ],
  })
  await page.getByRole('heading', { name: 'Plan' }).click()
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(button('Export')).toBeVisible(afterChecks)
  expect(promptOf(server.requests.at(-1)!)).toContain('Keep each comment to one line')
  await app.row('Document the receipt helpers').click()
  await expect(change.getByRole('region', { name: 'Files' })).toContainText(
    /src\/receipt.js.*Existing tests.*test\/receipt.test.js/,
  )
})

test('a reply that fails leaves the change and the reply where they were', async () => {
  const { page, button } = app
  await button('New task').click()
  await expect(page.getByLabel('What should be done?')).toBeEmpty()
  await button(/^Report/).click()
  replies.push(httpReply(400, { error: { message: 'The model is not loaded.' } }))
  await page.getByLabel('Reply, for a new revision').fill('Name the currency')
  await page.keyboard.press('Enter')
  await expect(page.getByText('This reply made no new revision')).toBeVisible(afterChecks)
  await expect(page.getByLabel('Reply, for a new revision')).toHaveValue('Name the currency')
  await app.expectAccessible('reply-failed')
  await app.row('Document the receipt helpers').click()
})

test('requested changes come back as a new revision, which drops earlier approvals', async () => {
  const { page, button, change, dialog } = app
  await button('Approve').click()
  await app.confirm('Approve')
  await expect(change.getByRole('region', { name: 'Approvals' })).toContainText('admin')

  replies.push({ calls: [edit('src/receipt.js', 'The first line.', 'Thanks the customer.')] })
  await app.chooseFromMenu('More actions', 'Request changes')
  await dialog.getByLabel('What should change?').fill('Say what the greeting does')
  await app.confirm('Request changes')
  await expect(change).toContainText('This diff is revision 1', afterChecks)
  await expect(button('Approve')).toHaveAccessibleDescription(/earlier revision/)
  await expect(change.getByRole('region', { name: 'Approvals' })).toContainText('Not yet signed')
  await expect(page.getByRole('region', { name: 'Run in progress' })).toBeHidden()
  await app.expectAccessible('outdated')
  await button('What changed').click()
  await expect(change.locator('.editor.original')).toContainText(/The\sfirst\sline/)
  await expect(change.locator('.editor.modified')).toContainText(/Thanks\sthe\scustomer/)
  await button('Since revision 1').click()
})

test('dropping a hunk and editing in place each make a revision, and that is what is applied', async () => {
  const { page, button, change, dialog } = app
  await button('Keep or drop hunks').click()
  await dialog.getByLabel('Keep hunk 1').uncheck()
  await app.expectAccessible('hunks')
  await app.confirm('Make a new revision')
  await expect(change.getByLabel('Revision', { exact: true })).toHaveValue('3', afterChecks)

  await button('Edit the proposal').click()
  await change.locator('[data-editable] .editor.modified .view-line', { hasText: 'toFixed' }).click()
  await page.keyboard.press('End')
  await page.keyboard.type(' // jk')
  await expect(button('Approve')).toHaveAccessibleDescription(/edit open/)
  await button('Save as a new revision').click()
  await expect(change.getByLabel('Revision', { exact: true })).toHaveValue('4', afterChecks)

  await button('Approve').click()
  await app.confirm('Approve')
  await button('Edit the proposal').click()
  await expect(button('Apply all')).toHaveAccessibleDescription(/edit open/)
  await button('Discard').click()
  await button('Apply').click()
  await expect(page.getByRole('region', { name: 'Last apply' })).toBeVisible()
  expect(readFileSync(join(project, 'src/receipt.js'), 'utf8')).toBe(
    readFileSync('demo/buggy-app/src/receipt.js', 'utf8')
      .replace('`;\n', '`; // jk\n')
      .replace('export function greeting', '/** Thanks the customer. */\nexport function greeting'),
  )
})
