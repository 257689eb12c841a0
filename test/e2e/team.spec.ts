import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { apiClient, enrol, newFilePatch } from '../support/api.ts'
import { skipPostgres, startPostgres } from '../support/postgres.ts'
import { runCommand, startCommand } from '../support/processes.ts'
import { afterChecks, type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
let postgres, env, server, tokens
let author: App
let reviewer: App

async function openTeamSettings(app: App) {
  await app.goTo('Settings')
  await app.button('Team').click()
}

async function connect({ page, button }: App, url: string, token: string) {
  await page.getByLabel('Server URL').fill(url)
  await page.getByLabel('Token', { exact: true }).fill(token)
  await button('Connect').click()
}

test.skip(skipPostgres, 'PostgreSQL is not installed')
test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  postgres = await startPostgres()
  env = { COUNTERSIGN_HOME: join(scratch, 'server'), DATABASE_URL: await postgres.createDatabase() }
  const first = (await runCommand(['first-admin', 'ops'], env)).stdout.trim()
  server = await startCommand(['serve', '--port', '0'], env)
  const admin = apiClient(server.url, first)
  tokens = {
    ops: first,
    author: await enrol(admin, 'author', 'developer'),
    reviewer: await enrol(admin, 'reviewer', 'lead'),
  }
  author = await launch(join(scratch, 'author'))
  reviewer = await launch(join(scratch, 'reviewer'))
})
test.afterAll(async () => {
  await Promise.all([author.close(), reviewer.close(), server.stop()]).finally(() => postgres.stop())
  removeFolder(scratch)
})

test('two windows connect, each as the owner of its token', async () => {
  await openTeamSettings(author)
  await connect(author, server.url, 'cs_wrong')
  await expect(author.page.getByRole('alert')).toContainText('unknown')
  await connect(author, server.url, tokens.author)
  await expect(author.button('Actor: author')).toBeVisible()
  await expect(author.button(/^Team: .*Connected$/)).toBeVisible()
  await author.expectAccessible('team-settings')

  await openTeamSettings(reviewer)
  await connect(reviewer, `${server.url}/api`, tokens.reviewer)
  await expect(reviewer.button('Actor: reviewer')).toBeVisible()
  await reviewer.goTo('Changes')
})

test('one proposes, the other approves without a checkout, and the first applies', async () => {
  await author.goTo('Review')
  await author.button('Tour the approvals').click()
  await expect(author.row(/./)).toHaveCount(5, afterChecks)
  await author.row('Run the tests on every push').click()
  await expect(author.button('Approve')).toHaveAccessibleDescription(/someone else/)
  await expect(author.button('Apply')).toBeDisabled()

  await reviewer.row('Run the tests on every push').click()
  await expect(reviewer.change.getByText('runs-on').first()).toBeVisible()
  await expect(reviewer.change.getByRole('table', { name: 'Risk by side' })).toContainText(
    /Local.*Server.*Final/,
  )
  await expect(reviewer.change).toContainText('Reported by author')
  await reviewer.expectAccessible('team-review')
  await reviewer.button('Approve').click()
  await reviewer.confirm('Approve')

  await expect(author.button('Apply')).toBeEnabled()
  await author.button('Apply').click()
  await expect(author.button('Undo').first()).toBeVisible()
  expect(readFileSync(join(await author.projectPath(), '.github/workflows/test.yml'), 'utf8')).toContain(
    'runs-on',
  )
  await expect(reviewer.change).toContainText('Applied')
})

test('a bare patch shows in both windows', async () => {
  await apiClient(server.url, tokens.author).post('/approvals', {
    title: 'Add a note',
    patch: newFilePatch('note.txt'),
  })
  await expect(author.row('Add a note')).toBeVisible()
  await expect(reviewer.row('Add a note')).toBeVisible()
})

test('an outage shows and passes, loses no comment, and a window can disconnect during one', async () => {
  await reviewer.row('Add a note').click()
  await reviewer.chooseFromMenu('More actions', 'Reject')
  await reviewer.dialog.getByLabel('Comment').fill('We keep notes in the wiki.')
  await server.stop()
  await expect(author.page.getByRole('region', { name: 'Connection' })).toContainText("can't be reached")
  await author.expectAccessible('team-outage')
  await author.button('Team settings').click()
  await author.button('Disconnect').click()
  await expect(author.button('Actor: Demo admin')).toBeVisible()

  await reviewer.button('Reject').click()
  await expect(reviewer.dialog.getByRole('alert')).toBeVisible()
  await reviewer.confirm('Cancel')
  await expect(reviewer.button(/^Team: .*Unreachable$/)).toBeVisible()
  server = await startCommand(['serve', '--port', new URL(server.url).port], env)
  await expect(reviewer.button(/^Team: .*Connected$/)).toBeVisible()
  await reviewer.chooseFromMenu('More actions', 'Reject')
  await expect(reviewer.dialog.getByLabel('Comment')).toHaveValue('We keep notes in the wiki.')
  await reviewer.confirm('Reject')
})

test('a revoked token is asked for again', async () => {
  const admin = apiClient(server.url, tokens.ops)
  const issued = await admin.call('token.list')
  await admin.call('token.revoke', { id: issued.find((token) => token.for === 'reviewer').id })
  await expect(reviewer.page.getByRole('heading', { name: 'Connect to your team' })).toBeVisible()
  await reviewer.expectAccessible('team-sign-in')
  await connect(reviewer, server.url, tokens.author)
  await expect(reviewer.button('Actor: author')).toBeVisible()
})

test('a rejection reaches its requester’s Overview, and stays until it is dismissed', async () => {
  const rejected = reviewer.page.getByRole('region', { name: 'Rejected' })
  await reviewer.goTo('Overview')
  await expect(rejected).toContainText(/Add a note.*reviewer.*We keep notes in the wiki/)
  await reviewer.expectAccessible('rejected')
  await reviewer.button('Dismiss Add a note').click()
  await expect(rejected).toBeHidden()
})

test('signing out forgets the token', async () => {
  await reviewer.chooseFromMenu(/^Actor:/, 'Sign out')
  await expect(reviewer.page.getByRole('heading', { name: 'Connect to your team' })).toBeVisible()
  expect((await reviewer.request('change.list')).problem?.code).toBe('unauthenticated')
  await expect
    .poll(async () => (await reviewer.request('desktop.connection')).value.server.tokenPlace)
    .toBeNull()
})
