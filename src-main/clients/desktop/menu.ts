import { app, type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron'
import { type CommandId, commands } from '../../../src-preload/commands.ts'
import { version } from '../../core/version.ts'

type Item = MenuItemConstructorOptions

const isMac = process.platform === 'darwin'

export function installMenus(window: BrowserWindow, run: (id: CommandId) => void): void {
  const item = (id: CommandId): Item => {
    const { label, keys, group } = commands[id]
    // The page handles the keys, because it knows when an input has the focus.
    // macOS acts on any key that a menu shows, and one meant for a text must not sign a change.
    const shown = keys?.includes('+') && !(isMac && group === 'Changes')
    const shortcut = shown ? { accelerator: keys, registerAccelerator: false } : {}
    return { id, label, ...shortcut, click: () => run(id) }
  }
  const items = (...ids: CommandId[]) => ids.map(item)
  const roles = (...names: Item['role'][]) => names.map((role): Item => ({ role }))
  const line: Item = { type: 'separator' }

  app.setAboutPanelOptions({ applicationName: 'Countersign', applicationVersion: version })
  const template: Item[] = [
    ...(isMac ? roles('appMenu') : []),
    {
      label: '&File',
      submenu: [
        ...items('openFolder', 'openDemo', 'closeProject'),
        line,
        ...items('proposePatch', 'save', 'discard'),
        line,
        ...items('verifyLog', 'exportLog'),
        line,
        ...items('settings', 'lock', 'signOut'),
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
    {
      label: '&Run',
      submenu: [...items('proveWork', 'newReview', 'newTask', 'cancelRun'), line, item('incident')],
    },
    {
      label: '&Change',
      submenu: [
        ...items('accept', 'applyAll', 'undo'),
        line,
        ...items('edit', 'requestChanges', 'reject', 'skip', 'ask'),
      ],
    },
    ...(isMac ? roles('windowMenu') : []),
    { role: 'help', submenu: [...items('help', 'tour'), ...(isMac ? [] : [line, ...roles('about')])] },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))

  window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    const offered = isEditable ? roles('cut', 'copy', 'paste', 'selectAll') : roles('copy')
    if (isEditable || selectionText) Menu.buildFromTemplate(offered).popup({ window })
  })
}
