import { app, type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron'
import { type CommandId, commands } from '../../src-preload/commands.ts'

import { version } from '../core/version.ts'

type Item = MenuItemConstructorOptions

export function installMenus(window: BrowserWindow, run: (id: CommandId) => void): void {
  const item = (id: CommandId): Item => {
    const { label, keys } = commands[id]
    // The page handles the keys, because it knows when an input has the focus.
    const shortcut = keys?.includes('+') ? { accelerator: keys, registerAccelerator: false } : {}
    return { id, label, ...shortcut, click: () => run(id) }
  }
  const items = (...ids: CommandId[]) => ids.map(item)
  const roles = (...names: Item['role'][]) => names.map((role): Item => ({ role }))
  const line: Item = { type: 'separator' }
  const isMac = process.platform === 'darwin'

  app.setAboutPanelOptions({ applicationName: 'Countersign', applicationVersion: version })
  const template: Item[] = [
    ...(isMac ? roles('appMenu') : []),
    {
      label: '&File',
      submenu: [
        ...items('openFolder', 'openDemo', 'closeProject'),
        line,
        item('settings'),
        line,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('palette'),
        line,
        ...items('overview', 'review', 'changes', 'policy', 'audit'),
        line,
        ...items('toggleDock', 'toggleTheme'),
        line,
        ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
      ],
    },
    { label: '&Run', submenu: [...items('newReview', 'newTask', 'cancelRun'), line, item('incident')] },
    ...(isMac ? roles('windowMenu') : []),
    { role: 'help', submenu: [...items('help', 'tour'), ...(isMac ? [] : [line, ...roles('about')])] },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))

  window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    const offered = isEditable ? roles('cut', 'copy', 'paste', 'selectAll') : roles('copy')
    if (isEditable || selectionText) Menu.buildFromTemplate(offered).popup({ window })
  })
}
