import { app, type BrowserWindow, dialog } from 'electron'
import type { Service } from '../../host/service.ts'
import type { DraftFile } from './draft-file.ts'

/** Asks before the window closes on unfinished work. Gives the page its way to say that it waits for some. */
export function guardClose(
  window: BrowserWindow,
  service: Service,
  drafts: DraftFile,
): (busy: boolean) => void {
  const runs = new Set<string>()
  let busy = false
  let signalled = false
  const losses = () => [
    ...(runs.size > 0 ? ['A run is going on, and will be cancelled.'] : []),
    ...(busy ? ['Checks or commands are running, and will be stopped.'] : []),
    ...drafts.losses,
  ]
  let asking = false

  async function ask() {
    asking = true
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      title: 'Countersign',
      message: 'Quit Countersign?',
      detail: losses().join('\n'),
      buttons: ['Cancel', 'Quit'],
      defaultId: 0,
      cancelId: 0,
    })
    asking = false
    if (response !== 1) return
    drafts.discardAll()
    window.destroy()
  }

  window.on('close', (event) => {
    if (signalled || losses().length === 0) return drafts.write()
    event.preventDefault()
    if (!asking) void ask()
  })
  window.webContents.on('render-process-gone', () => (busy = false))
  service.subscribe((event) => {
    if (event.type !== 'run') return
    if (event.run.end === null) runs.add(event.run.id)
    else runs.delete(event.run.id)
  })
  // Whoever sends a signal is not there to answer, so the drafts stay for the next start.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      signalled = true
      app.quit()
    })
  }
  return (now) => (busy = now)
}
