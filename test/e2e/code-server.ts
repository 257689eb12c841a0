import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync } from 'node:fs'
import { basename, delimiter, dirname, join, resolve } from 'node:path'
import { chromium, expect } from '@playwright/test'
import { writeFiles } from '../support/folders.ts'
import { run } from './attach.ts'
import { afterChecks, commandLine } from './launch.ts'

const located = (program: string) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path))

/** The programs that are not installed. Under CI none may be. */
export const lacking = ['code-server', 'chromium'].filter((program) => !located(program))

const quietBrowser = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
]

const settings = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Light Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'workbench.view.alwaysShowHeaderActions': true,
  // A hover would cover what is to be clicked next.
  'workbench.hover.delay': 3_600_000,
  'editor.hover.enabled': 'off',
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  // These would start servers of their own, and some reach for the network.
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.tsserver.useSyntaxServer': 'always',
  'telemetry.telemetryLevel': 'off',
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
}

/** A real VS Code on loopback, with the packed extension installed, and a `countersign` that uses `home`. */
export async function startVsCode(scratch: string, home: string) {
  const server = located('code-server')!
  const cli = resolve(process.env.COUNTERSIGN_BUILD ?? 'out', 'main/cli.js')
  const [vsix, program, started] = ['countersign.vsix', 'bin/countersign', 'hosts'].map((name) =>
    join(scratch, name),
  )
  writeFiles(scratch, {
    // VS Code takes its PATH from a login shell, which knows nothing of this run's tools.
    'bin/countersign': `#!/bin/sh\necho $$ >> '${started}'\nPATH='${process.env.PATH}' exec '${process.execPath}' '${cli}' "$@"\n`,
    'data/User/settings.json': JSON.stringify(settings),
    'data/Machine/settings.json': JSON.stringify({ 'countersign.path': program }),
    'config.yaml': 'auth: none\nbind-addr: 127.0.0.1:0\n',
    hosts: '',
  })
  chmodSync(program, 0o755)
  const env = {
    ...commandLine(home).env,
    // On a Node other than its own, the page opens and no extension starts.
    PATH: dirname(server) + delimiter + process.env.PATH,
    XDG_DATA_HOME: join(scratch, 'share'),
    EXTENSIONS_GALLERY: '{}',
  }
  const options = [
    `--config=${join(scratch, 'config.yaml')}`,
    `--user-data-dir=${join(scratch, 'data')}`,
    `--extensions-dir=${join(scratch, 'extensions')}`,
  ]
  await run(process.execPath, ['scripts/vsix.ts', vsix])
  await run(server, [...options, '--install-extension', vsix], { env })
  const offline = ['--disable-telemetry', '--disable-update-check', '--disable-proxy']
  const child = spawn(server, [...options, ...offline], { env, detached: true })
  const exited = once(child, 'exit')
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (printed += text))
  await expect.poll(() => printed, afterChecks).toMatch(/listening on http\S+\s/)
  const url = /listening on (http\S+)/.exec(printed)![1]

  const browser = await chromium.launch({ executablePath: located('chromium'), args: quietBrowser })
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
  page.setDefaultTimeout(60_000)
  const quickInput = page.locator('.quick-input-widget')
  const dialog = page.locator('.monaco-dialog-box')

  const sideBarTab = page.locator('.activitybar').getByRole('tab', { name: /^Countersign/ })
  const notice = (text: string | RegExp) => page.locator('.notification-list-item').filter({ hasText: text })

  async function find(text: string, typed = text) {
    await quickInput.getByRole('textbox').fill(typed)
    await quickInput.getByRole('option').filter({ hasText: text }).first().click()
  }

  return {
    page,
    vsix,
    program,
    /** A file that lists the process id of each `countersign` that was started. */
    started,
    quickInput,
    dialog,
    statusBar: page.locator('.statusbar'),
    notice,
    sideBarTab,
    press: (text: string | RegExp, name: string) =>
      notice(text).getByRole('button', { name }).click(afterChecks),
    row: (view: string, name: string | RegExp) =>
      page.getByRole('tree', { name: view }).getByRole('treeitem', { name }),

    async open(folder: string) {
      await page.goto(`${url}?folder=${encodeURIComponent(folder)}`, afterChecks)
      // Without a GPU, drawing spinners and progress bars takes more of the processor than all else.
      await page.addStyleTag({ content: '*, ::before, ::after { animation: none !important }' })
      await expect(sideBarTab).toBeVisible(afterChecks)
    },

    async command(title: string) {
      await page.keyboard.press('F1')
      await find(title, `>${title}`)
    },

    async choose(title: string, text: string) {
      await expect(quickInput.locator('.quick-input-title')).toContainText(title)
      await find(text)
    },

    async answer(title: string, text: string) {
      await expect(quickInput.locator('.quick-input-title')).toContainText(title)
      await quickInput.locator('.quick-input-box input').fill(text)
      await page.keyboard.press('Enter')
    },

    async openFile(path: string) {
      await page.keyboard.press('ControlOrMeta+P')
      await find(basename(path), path)
      await expect(page.locator(`.monaco-editor.focused[data-uri$="${path}"]`)).toBeVisible()
    },

    /** A stale mark is drawn with a dashed line. */
    gutterMarks: () =>
      page.locator('.glyph-margin-widgets > *').evaluateAll((glyphs) =>
        glyphs.flatMap((glyph) => {
          const svg = /base64,([^"]+)/.exec(decodeURIComponent(getComputedStyle(glyph).backgroundImage))?.[1]
          if (!svg) return []
          return atob(svg).includes('dasharray') ? 'stale' : 'fresh'
        }),
      ),

    /** COUNTERSIGN_SCREENSHOTS names a folder for pictures. */
    async picture(name: string) {
      const folder = process.env.COUNTERSIGN_SCREENSHOTS
      if (folder) await page.screenshot({ path: join(folder, `vscode-${name}.png`) })
    },

    async close() {
      await browser.close()
      // Its whole group, which holds the extension host and Countersign's.
      process.kill(-child.pid!)
      await exited
    },
  }
}

export type VsCode = Awaited<ReturnType<typeof startVsCode>>
