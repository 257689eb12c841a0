import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import Database from 'better-sqlite3'
import { openStore } from '../../src-main/store/store.ts'
import { writeFiles } from '../support/folders.ts'
import { type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
const home = join(scratch, 'home')
const exported = join(scratch, 'audit.jsonl')
let app: App

// The fault is under a protected path, so its fix needs an approval.
const project = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'auth/expiry.js': 'export const hasExpired = (now, expiresAt) => now > expiresAt\n',
  'test/expiry.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { hasExpired } from '../auth/expiry.js'

test('a session lasts until its time', () => assert.equal(hasExpired(4, 5), false))
test('a session ends at its time', () => assert.equal(hasExpired(5, 5), true))
test('a session stays ended', () => assert.equal(hasExpired(6, 5), true))
`,
}

const result = () => app.dialog.getByRole('region', { name: 'Result' })
const actions = () => app.page.locator('[role=option] .event-action')

async function exportAs(format: string, file: string) {
  await app.chooseInDialogs(file)
  await app.button('Export…').click()
  await app.dialog.getByRole('radio', { name: new RegExp(`^${format}`) }).check()
  await app.dialog.getByRole('button', { name: 'Export…' }).click()
  await expect(app.dialog).toContainText(file)
  await app.confirm('Done')
}

async function verifyFile(file: string, signer = '') {
  await app.chooseInDialogs(file)
  await app.button('Verify…').click()
  await app.dialog.getByLabel('An exported file').check()
  await app.dialog.getByLabel('Pinned signer').fill(signer)
  await app.button('Choose a file and verify…').click()
}

/** Writes to the log from another process, as the command line may. */
async function recordModelCalls(first: number, last: number) {
  const store = await openStore({ home })
  const actor = { id: 'developer', name: 'Demo developer', role: 'developer', demo: true, owner: null }
  await store.write({ actor, door: 'cli' }, async ({ record }) => {
    for (let call = first; call <= last; call++)
      await record({
        action: 'model.called',
        summary: `Call ${call}.`,
        data: { inputTokens: 90, outputTokens: 10 },
      })
  })
  await store.close()
}

test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  writeFiles(join(scratch, 'sessions'), project)
  app = await launch(home, join(scratch, 'sessions'))
  await app.dialog.getByRole('button', { name: /^Trust/ }).click()
})
test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('the Overview starts empty, and after a review leads to what awaits approval', async () => {
  const { page, button, dialog } = app
  await app.goTo('Overview')
  await expect(page.getByText('Nothing awaits you')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Runtime' })).toContainText(/SQLite.*Demo.*never verified/)
  await app.expectAccessible('overview-empty')

  await button(/^New review/).click()
  await app.review()
  await app.goTo('Overview')
  await expect(page.getByRole('region', { name: 'Changes by status' })).toContainText('Pending1')
  await page.getByRole('region', { name: 'Awaiting you' }).getByRole('button', { name: 'To approve' }).click()
  await button('Approve').click()
  await dialog.getByLabel('Comment').fill('The boundary is right now.')
  await app.confirm('Approve')
})

test('an export verifies, and fails to once a byte is changed', async () => {
  await app.goTo('Audit')
  await exportAs('JSONL', exported)
  const { fingerprint } = (await app.request('audit.status')).value
  const text = readFileSync(exported, 'utf8')
  const approval = JSON.parse(text.split('\n').find((line) => line.includes('"change.approved"'))!)
  expect(text).toContain('"run.ended"')

  await verifyFile(exported, fingerprint)
  await expect(result()).toContainText(new RegExp(`^Intact.*${fingerprint}`))
  await app.expectAccessible('verify-intact')
  await app.dialog.getByLabel('Pinned signer').fill('0'.repeat(64))
  await expect(result()).toBeHidden()
  await app.button('Choose a file and verify…').click()
  await expect(result()).toContainText(/^Failed/)
  await app.confirm('Close')

  writeFileSync(exported, text.replace('is right now', 'is right not'))
  await verifyFile(exported)
  await expect(result()).toContainText(`Event ${approval.seq} was edited`)
  await app.confirm('Close')
})

test('the log is filtered and searched, and what a filter keeps is exported in every format', async () => {
  const { page, button } = app
  await page.getByLabel('Action', { exact: true }).selectOption('change.approved')
  await page.getByLabel('Time', { exact: true }).selectOption('Last hour')
  await expect(actions()).toHaveText(['change.approved'])
  await button('Export…').click()
  await app.expectAccessible('export')
  await app.confirm('Cancel')

  const formats = {
    CSV: 'change.approved',
    HTML: 'The boundary is right now.',
    PDF: '%PDF-',
    Bundle: 'manifest.json',
  }
  for (const [format, content] of Object.entries(formats)) {
    await exportAs(format, join(scratch, format))
    expect(readFileSync(join(scratch, format), 'utf8')).toContain(content)
  }
  expect(readFileSync(join(scratch, 'CSV'), 'utf8')).not.toContain('run.ended')
  await verifyFile(join(scratch, 'Bundle'))
  await expect(result()).toContainText(/^Intact.*the filter leaves out.*action: change.approved/)
  await app.confirm('Close')

  await page.getByLabel('Time', { exact: true }).selectOption('Between days…')
  await page.getByLabel('Last day').fill('2020-01-01')
  await button('Clear the filter').click()
  await page.getByRole('searchbox').fill('bounda')
  await expect(actions()).toHaveText(['change.approved'])
})

test('an event leads to its change’s timeline, and the views keep what they name', async () => {
  const { page, button } = app
  await app.row('change.approved').click()
  await expect(page.getByRole('complementary', { name: 'Event' })).toContainText('Self-approval')
  await button('Timeline').click()
  await expect(actions().first()).toHaveText('change.proposed')
  await expect(app.row(/./).last()).toContainText('Pending → Approved after an approval')
  await app.expectAccessible('timeline')

  await button('Back to the log').click()
  await expect(app.row('check.ran').first()).toBeVisible()
  await page.getByRole('tab', { name: 'Compact' }).click()
  await expect(app.row('run.started')).toBeVisible()
  await expect(app.row('check.ran')).toHaveCount(0)
  await page.getByRole('tab', { name: 'Processing log' }).click()
  await expect(app.row('change.decided').first()).toContainText('failed: protected_path')
  await page.getByRole('tab', { name: 'All events' }).click()
  await app.resize(1024, 700)
  await app.row('change.decided').first().click()
  await app.expectAccessible('audit-small')
  await button('Close the event').click()
})

test('a long log is drawn a screen at a time, and holds still while it is read', async () => {
  const { page, button } = app
  await recordModelCalls(1, 1000)
  await button('Show newer events').click()
  await expect(app.row(/./).first()).toContainText('Call 1000.')
  await expect(async () => {
    await page.getByRole('listbox').press('End')
    await expect(app.row(/#1$/)).toBeVisible({ timeout: 200 })
  }).toPass({ intervals: [0] })
  expect(await app.row(/./).count()).toBeLessThan(60)

  await recordModelCalls(1001, 1001)
  await expect(button('Show newer events')).toBeVisible()
  await expect(app.row(/#1$/)).toBeInViewport()
  await app.goTo('Overview')
  await page.getByLabel('All projects').check()
  await expect(page.getByRole('table', { name: 'Tokens by day' })).toContainText('100,100')
})

test('damage to the store is named, and a reset archives it', async () => {
  const { page, button } = app
  const database = new Database(join(home, 'store.db'))
  for (const name of database
    .prepare<[], string>("select name from sqlite_master where type = 'trigger'")
    .pluck()
    .all())
    database.exec(`drop trigger "${name}"`)
  const seq = database
    .prepare<[], number>("update audit_events set data = '{}' where action = 'change.decided' returning seq")
    .pluck()
    .all()[0]
  database.close()

  await app.goTo('Audit')
  await button('Verify…').click()
  await button('Verify').click()
  await expect(result()).toContainText(`Event ${seq} was edited`)
  await expect(result()).toContainText((await app.request('audit.status')).value.fingerprint)
  await app.expectAccessible('verify-failed')
  await app.confirm(`Go to event ${seq}`)
  await expect(page.getByRole('complementary', { name: 'Event' })).toContainText('Its data is damaged')

  await app.goTo('Overview')
  await expect(page.getByRole('region', { name: 'Runtime' })).toContainText(`Event ${seq} was edited`)
  await button('Reset…').click()
  await app.confirm('Archive and reset')
  await expect(button('Try the demo')).toBeVisible()
  const [reset] = (await app.request('audit.list', { action: 'store.reset' })).value.events
  expect(existsSync(reset.data.archive)).toBe(true)

  await app.goTo('Overview')
  await expect(page.getByRole('region', { name: 'Runtime' })).toContainText('SQLite')
  await expect(page.getByRole('heading', { name: 'All projects' })).toBeVisible()
})

test('a filter does not outlive the reset, and the archive opens read-only', async () => {
  const { page, button } = app
  await app.goTo('Audit')
  await expect(page.getByRole('searchbox')).toHaveValue('')
  await expect(app.row('store.reset')).toContainText('Demo admin')
  await page.getByLabel('Log or archive').selectOption({ index: 1 })
  await expect(page.getByRole('region', { name: 'Archive' })).toContainText('read-only')
  await page.getByRole('searchbox').fill('bounda')
  await expect(actions()).toHaveText(['change.approved'])
  await app.row('change.approved').click()
  await app.expectAccessible('audit-archive')
  await button('Back to the present log').click()
  await expect(app.row('store.reset')).toBeVisible()
})
