import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { writeFiles } from '../support/folders.ts'
import { launch, removeFolder, scratchFolder } from './launch.ts'

const LINES = Array.from({ length: 90 }, (_, index) => `line ${index + 1}\n`)
const hunk = (line: number) => `@@ -${line - 1},3 +${line - 1},3 @@
 line ${line - 1}
-line ${line}
+edited ${line}
 line ${line + 1}
`

test('keys that are pressed while the editor loads are acted on when it has compared', async () => {
  const scratch = scratchFolder()
  const path = join(scratch, 'notes')
  writeFiles(path, { 'notes.txt': LINES.join('') })
  const app = await launch(join(scratch, 'home'), path)
  const { page } = app
  try {
    await app.confirm('Read only')
    const patch = `--- a/notes.txt\n+++ b/notes.txt\n${[10, 30, 50, 70].map(hunk).join('')}`
    expect(await app.request('change.propose', { path, patch })).not.toHaveProperty('problem')
    // The editor waits for its font, so this holds it back.
    const held = await page.evaluateHandle(() => {
      const gate = Promise.withResolvers<FontFace[]>()
      document.fonts.load = () => gate.promise
      return gate
    })
    await app.goTo('Changes')
    await expect(app.change.getByRole('button', { name: /notes\.txt/ }).first()).toBeVisible()
    for (const key of ['n', 'n', 'p']) await page.keyboard.press(key)
    await expect(page.locator('.monaco-diff-editor')).toHaveCount(0)
    await held.evaluate((gate) => gate.resolve([]))

    await expect(page.locator('.editor.modified .active-line-number')).toHaveText('30')
    await page.keyboard.press('F7')
    await expect(page.locator('.diff-review')).toContainText('2/4')
  } finally {
    await app.close()
    removeFolder(scratch)
  }
})
