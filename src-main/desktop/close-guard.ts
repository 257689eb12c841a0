import { type BrowserWindow, dialog } from 'electron'

export const unfinishedWork = ['run', 'command', 'edit', 'policy'] as const
export type UnfinishedWork = (typeof unfinishedWork)[number]

const losses: Record<UnfinishedWork, string> = {
  run: 'A run is going on, and will be cancelled.',
  command: 'Checks or commands are running, and will be stopped.',
  edit: 'Your edit of a change is not saved.',
  policy: 'Your edits to the policy are not saved.',
}

/** Asks before the window closes on unfinished work. Gives the way to say what that work is. */
export function guardClose(window: BrowserWindow): (work: UnfinishedWork[]) => void {
  let unfinished: UnfinishedWork[] = []
  let asking = false

  async function ask() {
    asking = true
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      title: 'Countersign',
      message: 'Quit Countersign?',
      detail: unfinished.map((work) => losses[work]).join('\n'),
      buttons: ['Cancel', 'Quit'],
      defaultId: 0,
      cancelId: 0,
    })
    asking = false
    if (response === 1) window.destroy()
  }

  window.on('close', (event) => {
    if (unfinished.length === 0) return
    event.preventDefault()
    if (!asking) void ask()
  })
  window.webContents.on('render-process-gone', () => (unfinished = []))
  return (work) => (unfinished = work)
}
