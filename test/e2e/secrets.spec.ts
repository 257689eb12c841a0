import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from '@playwright/test'
import { githubToken } from '../analysis/made-up-secrets.ts'
import { writeFiles } from '../support/folders.ts'
import { runCommand } from '../support/processes.ts'
import { type App, launch, removeFolder, scratchFolder } from './launch.ts'

const scratch = scratchFolder()
let app: App

test.afterAll(async () => {
  await app.close()
  removeFolder(scratch)
})

test('a window reveals a secret on request, asks before going without a sandbox, and ends with its token', async () => {
  const [home, project, programs] = ['home', 'shop', 'bin'].map((name) => join(scratch, name))
  writeFiles(project, { 'a.js': `use('${githubToken}')\nconst size = 1\n` })
  writeFiles(scratch, { patch: '--- a/a.js\n+++ b/a.js\n@@ -2 +2 @@\n-const size = 1\n+const size = 2\n' })
  mkdirSync(programs)
  writeFileSync(join(programs, 'bwrap'), '#!/bin/sh\necho no namespaces >&2; exit 1\n', { mode: 0o755 })
  const cli = async (...args: string[]) =>
    JSON.parse((await runCommand([...args, '--json'], { COUNTERSIGN_HOME: home })).stdout)
  const { id, token } = await cli('token', 'create', '--for', 'developer')
  await cli('propose', project, '--patch', join(scratch, 'patch'), '--no-verify', '--title', 'Resize')

  const PATH = programs + delimiter + process.env.PATH
  app = await launch(home, project, { COUNTERSIGN_TOKEN: token, PATH })
  const { page, button, dialog } = app
  if (process.platform === 'linux') {
    await dialog.getByRole('button', { name: 'Allow without a sandbox' }).click()
    await expect(dialog).toContainText('You have allowed')
    await app.expectAccessible('no-sandbox')
  }
  await app.confirm('Trust and run checks')

  await app.goTo('Changes')
  await app.row('Resize').click()
  const diff = page.getByRole('region', { name: 'Diff' })
  await expect(diff).toContainText('__SECRET_')
  await app.expectAccessible('masked')
  await button('Reveal').click()
  await expect(diff).toContainText(githubToken.slice(0, 16))
  const { value } = await app.request('audit.list', { action: 'secret.revealed' })
  expect(value.events).toMatchObject([{ actor: 'developer', door: 'desktop' }])

  await cli('token', 'revoke', id)
  await expect(page.getByRole('heading', { name: 'Sign in to Countersign' })).toBeVisible()
  await expect(page.getByText('has been revoked')).toBeVisible()
  await expect(diff).toBeHidden()
  expect((await app.request('change.list')).problem.code).toBe('unauthenticated')
})
