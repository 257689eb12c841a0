import { join } from 'node:path'
import { BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron'
import { appFile } from '../../platform/app-files.ts'
import { pageUrl } from './page.ts'
import type { Preferences } from './preferences.ts'

/** The remembered place, pulled onto a screen that is still there. */
function placeFor(saved: Rectangle | null): Partial<Rectangle> {
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea
  const width = Math.min(saved?.width ?? 1480, area.width)
  const height = Math.min(saved?.height ?? 920, area.height)
  if (!saved) return { width, height }
  const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width))
  const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height))
  return { x, y, width, height }
}

function confine({ webContents }: BrowserWindow) {
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('will-frame-navigate', (event) => {
    if (event.url !== webContents.getURL()) event.preventDefault()
  })
  webContents.session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  webContents.session.setPermissionCheckHandler(() => false)
  // Otherwise Chromium fetches dictionaries from the network.
  webContents.session.setSpellCheckerLanguages([])
}

export function createWindow(preferences: Preferences): BrowserWindow {
  const window = new BrowserWindow({
    ...placeFor(preferences.current.bounds),
    minWidth: 960,
    minHeight: 620,
    title: 'Countersign',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#12151c' : '#f4f2ed',
    ...(process.platform === 'linux' && { icon: appFile('resources/icon/window.png') }),
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/bridge.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  confine(window)
  void window.loadURL(pageUrl)
  if (preferences.current.maximized) window.maximize()
  // All that matters is in the main process, so a page that crashed can simply start again.
  window.webContents.once('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload()
  })
  window.on('close', () => {
    preferences.save({ bounds: window.getNormalBounds(), maximized: window.isMaximized() })
  })
  return window
}

export function raise(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.focus()
}
