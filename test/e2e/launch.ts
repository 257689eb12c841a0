import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { _electron, expect } from '@playwright/test'
import type { AxeResults } from 'axe-core'

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

/** For an expectation that waits for a run or a proof, which a busy machine can make slow. */
export const afterChecks = { timeout: 240_000 }

export const scratchFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'countersign-e2e-')))

export const removeFolder = (path: string) => rmSync(path, { recursive: true, force: true, maxRetries: 5 })

/** The arguments and the environment that start the built app, with its state in `home`. */
export function commandLine(home: string, folder?: string) {
  const entry = resolve(process.env.COUNTERSIGN_BUILD ?? 'out', 'main/desktop.js')
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(COUNTERSIGN|TAVILY|ELECTRON)_/.test(name),
  )
  return {
    // Chromium's own sandbox refuses to start as root.
    args: [entry, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ...(folder ? [folder] : [])],
    env: {
      ...(Object.fromEntries(inherited) as Record<string, string>),
      COUNTERSIGN_HOME: home,
      // A test that is about mutants gives them time in its project's check settings.
      COUNTERSIGN_MUTANT_SECONDS: '0',
    },
  }
}

export async function launch(home: string, folder?: string, variables: Record<string, string> = {}) {
  const { args, env } = commandLine(home, folder)
  const electron = await _electron.launch({
    args,
    env: { ...env, ...variables },
    colorScheme: null,
    chromiumSandbox: true,
  })
  const page = await electron.firstWindow()
  page.setDefaultTimeout(60_000)
  const errors: string[] = []
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message))

  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  const dialog = page.getByRole('dialog')

  async function setTheme(theme: 'light' | 'dark') {
    // The inspector can lose its answer when it interrupts a main process that is at work.
    await expect(() =>
      electron.evaluate(({ nativeTheme }, source) => void (nativeTheme.themeSource = source), theme),
    ).toPass({ timeout: 60_000 })
    await page.waitForFunction((wanted) => matchMedia(`(prefers-color-scheme: ${wanted})`).matches, theme)
    await page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    )
  }

  return {
    electron,
    page,
    button,
    dialog,
    setTheme,

    /** The change that is on show. */
    change: page.getByRole('article', { name: 'Change' }),

    row: (text: string | RegExp) => page.getByRole('listbox').getByRole('option').filter({ hasText: text }),

    async chooseFromMenu(trigger: string | RegExp, item: string) {
      await button(trigger).click()
      await page.getByRole('menuitem', { name: item }).click()
    },

    /** Presses Review, and waits for the report. */
    async review() {
      await button('Start review').click()
      await expect(button('Export')).toBeVisible(afterChecks)
    },

    async projectPath() {
      return (await button(/^Project:/).getAttribute('title'))!
    },

    goTo: (pane: string) =>
      page.getByRole('navigation', { name: 'Panes' }).getByRole('button', { name: pane }).click(),

    /** Presses a button of the open dialog, and waits for the dialog to close. */
    async confirm(name: string) {
      await dialog.getByRole('button', { name, exact: true }).click()
      await expect(dialog).toBeHidden()
    },

    async actAs(name: string) {
      await button(/^Actor:/).click()
      await page.getByRole('menuitem', { name }).click()
      await expect(button(`Actor: ${name}`)).toBeVisible()
    },

    /** Makes a request as the page's own code would, and gives `{ value }` or `{ problem }`. */
    request: (name: string, input: unknown = {}) =>
      page.evaluate((given) => window.countersign.call(given.name, given.input), { name, input }),

    /** The system's file dialogs are out of Playwright's reach, so this stands in for the user's choice. */
    chooseInDialogs: (path: string) =>
      electron.evaluate(({ dialog: dialogs }, chosen) => {
        dialogs.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] })
        dialogs.showSaveDialog = async () => ({ canceled: false, filePath: chosen })
      }, path),

    resize: (width: number, height: number) =>
      electron.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size),
        [width, height],
      ),

    /** Runs axe on what is shown, in light and in dark. COUNTERSIGN_SCREENSHOTS names a folder for pictures. */
    async expectAccessible(screen?: string) {
      if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axeSource)
      for (const theme of ['dark', 'light'] as const) {
        await setTheme(theme)
        const pictures = process.env.COUNTERSIGN_SCREENSHOTS
        if (pictures && screen) await page.screenshot({ path: join(pictures, `${screen}-${theme}.png`) })
        const { violations }: AxeResults = await page.evaluate(() =>
          window.axe.run({ resultTypes: ['violations'], preload: false }),
        )
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
        expect
          .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme} ${id}: ${html}`)))
          .toEqual([])
      }
    },

    /** Closes the window, answers Cancel, and gives what it warned of. */
    async warningOnClose() {
      // Requests keep their order, so after this one the main process has heard of all that was typed.
      await page.evaluate(() => window.countersign.call('desktop.show', {}))
      return electron.evaluate(
        ({ BrowserWindow, dialog: dialogs }) =>
          new Promise((warned) => {
            dialogs.showMessageBox = async (_, { detail }) => {
              warned(detail)
              return { response: 0 }
            }
            BrowserWindow.getAllWindows()[0].close()
          }),
      )
    },

    /** Quits, whatever is unfinished, and fails if the page threw at any time. */
    async close() {
      await electron.evaluate(({ dialog: dialogs }) => {
        dialogs.showMessageBox = async () => ({ response: 1, checkboxChecked: false })
      })
      await electron.close()
      expect(errors).toEqual([])
    },
  }
}

export type App = Awaited<ReturnType<typeof launch>>
