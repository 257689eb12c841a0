import { type ChildProcess, execFile } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { chromium, expect, type Page } from '@playwright/test'

export const run = promisify(execFile)

export const debuggingFlag = '--remote-debugging-port=0'

/** Drives the window of a program started with `debuggingFlag`, which needs no access to its main process. */
export async function inWindowOf(program: ChildProcess, work: (page: Page) => Promise<void>) {
  const exited = once(program, 'exit')
  try {
    const address = await new Promise<string>((found, fail) => {
      let printed = ''
      program.stderr.on('data', (data) => {
        const match = /DevTools listening on (\S+)\s/.exec((printed += data))
        if (match) found(match[1])
      })
      exited.then(() => fail(new Error(`It ended before it opened a window:\n${printed}`)), fail)
    })
    const [context] = (await chromium.connectOverCDP(address)).contexts()
    await work(context.pages()[0] ?? (await context.waitForEvent('page')))
  } finally {
    program.kill()
    await exited
  }
}

/** The main job, which needs every native module, worker and shipped file of a review. */
export async function reviewDemo(page: Page) {
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  await button('Try the demo').click()
  await button('Start review').click()
  await expect(button('Export')).toBeVisible({ timeout: 200_000 })
  await expect(page.getByText('1 → 6 passing')).toBeVisible()
  const rows = page.getByRole('listbox').getByRole('option')
  await expect(rows.filter({ hasText: 'Proven' })).toHaveCount(5)
  await rows.filter({ hasText: 'Proven' }).first().click()
  await expect(page.locator('.monaco-diff-editor .line-insert').first()).toBeVisible()
  await page.getByRole('tab', { name: 'Findings' }).click()
  await expect(rows).toHaveCount(6)
}
