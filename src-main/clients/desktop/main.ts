import { enableCompileCache } from 'node:module'
import { join, resolve } from 'node:path'
import { app, nativeTheme } from 'electron'
import { channels } from '../../../src-preload/contract.ts'
import { preloadService } from '../../host/preload.ts'
import { defaultHome } from '../../platform/home.ts'
import { createOutbox } from '../outbox.ts'
import { answerPage } from './ipc.ts'
import { installMenus } from './menu.ts'
import { registerPageScheme, servePage } from './page.ts'
import { openPreferences } from './preferences.ts'
import { createWindow, raise } from './window.ts'

function folderArgument(): string | null {
  // Run by a stock Electron, the first plain argument is the app itself.
  const plain = process.argv.slice(1).filter((argument) => !argument.startsWith('-'))
  const folder = plain[process.defaultApp ? 1 : 0]
  return folder === undefined ? null : resolve(folder)
}

const home = defaultHome()
let launchFolder = folderArgument()

function start() {
  const preferences = openPreferences(app.getPath('userData'))
  nativeTheme.themeSource = preferences.current.theme
  servePage()
  const window = createWindow(preferences)
  const outbox = createOutbox((events) => {
    if (!window.isDestroyed()) window.webContents.send(channels.events, events)
  })

  // The page's process starts while the service loads.
  enableCompileCache(join(app.getPath('userData'), 'compiled'))
  const desktop = preloadService()
    .then(() => import('./desktop.ts'))
    .then(({ openDesktop }) => openDesktop({ home, window, preferences, send: outbox, launchFolder }))
  const offer = (path: string) => void desktop.then(({ offerFolder }) => offerFolder(path), console.error)
  answerPage(window, desktop, offer)
  installMenus(window, (id) => outbox({ type: 'command', id }))

  app.on('open-file', (_, path) => offer(path))
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    raise(window)
    const { folder } = data as { folder: string | null }
    if (folder) offer(folder)
  })
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void desktop
      .then(({ close }) => close())
      .catch(console.error)
      .finally(() => app.exit())
  })
}

app.setPath('userData', join(home, 'window'))
if (app.requestSingleInstanceLock({ folder: launchFolder })) {
  registerPageScheme()
  // macOS names a folder dropped on the icon this way, before the app is ready.
  app.once('open-file', (_, path) => (launchFolder = path))
  void app.whenReady().then(start)
} else app.quit()
