import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { writeFiles } from '../support/folders.ts'
import { call, startModelServer } from '../support/model-server.ts'
import { afterChecks, launch, removeFolder, scratchFolder } from './launch.ts'

const source = `export function shipping(cents, country) {
  const base = 500
  return base
}
`
const tests = `import assert from 'node:assert'
import { test } from 'node:test'
import { shipping } from './shipping.js'

test('is charged on a small order', () => assert.equal(shipping(1000, 'DK'), 500))
test('is free on a <b>large</b> order', () => assert.equal(shipping(9000, 'DK'), 0))
`
const patch = `Subject: [PATCH] Ship large orders for free

--- a/shipping.js
+++ b/shipping.js
@@ -1,4 +1,10 @@
 export function shipping(cents, country) {
   const base = 500
+  if (cents >= 5000) {
+    return 0
+  }
+  if (country === 'GL') {
+    return base * 4
+  }
   return base
 }
`
const atTheLimit = "test('is free from the limit', () => assert.equal(shipping(5000, 'DK'), 0))\n"

test('the diff marks what the tests did not see and what else changed, and each can become a test', async () => {
  const scratch = scratchFolder()
  const path = join(scratch, 'shop')
  writeFiles(path, {
    'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
    'shipping.js': source,
    'shipping.test.js': tests,
  })
  const server = await startModelServer([call('add_test', { path: 'shipping.test.js', content: atTheLimit })])
  const app = await launch(join(scratch, 'home'), path, { COUNTERSIGN_MUTANT_SECONDS: '200' })
  try {
    const { page, change } = app
    await app.confirm('Trust and run checks')
    await app.request('settings.set', {
      model: { provider: 'custom', baseUrl: server.baseUrl, model: server.model },
    })
    await app.request('change.propose', { path, patch })
    await app.goTo('Changes')
    await app.row('Ship large orders').click()

    const unnoticed = change.getByRole('group', { name: 'Unnoticed' })
    await expect(unnoticed).toContainText('">=" could be ">", and no test would fail', afterChecks)
    await expect(change.getByRole('group', { name: 'Not run' })).toContainText('shipping.js:7')
    const mark = (state: string) => change.locator(`.code-surface .line-mark.is-${state}`).first()
    await expect(mark('not-run')).toBeVisible()
    await expect(change.locator('.behaviour-note')).toContainText('shipping: differs on')
    await app.expectAccessible('marks')
    await mark('checked').hover()
    await expect(page.locator('.monaco-hover:visible')).toContainText('is free on a <b>large</b> order')
    await mark('unchecked').hover()
    await expect(page.locator('.monaco-hover:visible')).toContainText('">=" could be ">"')

    const boundary = unnoticed.locator('.weak-spot', { hasText: 'could be ">"' })
    await boundary.getByRole('button', { name: 'Write the missing test' }).click()
    await expect(change.getByRole('group', { name: 'Added', exact: false })).toContainText(
      'is free from the limit',
      afterChecks,
    )

    const abroad = change.getByRole('group', { name: 'Behaviour' }).locator('.weak-spot', { hasText: '"GL"' })
    await abroad.getByRole('button', { name: 'Keep as a test' }).click(afterChecks)
    await expect(change.getByRole('group', { name: 'Added', exact: false })).toContainText(
      'GL) gives 2000',
      afterChecks,
    )
  } finally {
    await app.close()
    await server.close()
    removeFolder(scratch)
  }
})
