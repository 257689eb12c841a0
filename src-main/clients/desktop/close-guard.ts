import { app, type BrowserWindow, dialog } from 'electron'
import type { Service } from '../../host/service.ts'

/** What only the page knows of. */
export const unfinishedWork = ['command', 'edit', 'policy'] as const
export type UnfinishedWork = (typeof unfinishedWork)[number]

const losses: Record<UnfinishedWork | 'run', string> = {
  run: 'A run is going on, and will be cancelled.',
  command: 'Checks or commands are running, and will be stopped.',
  edit: 'Your edit of a change is not saved.',
  policy: 'Your edits to the policy are not saved.',
}

/** Asks before the window closes on unfinished work. Gives the page its way to name some. */
export function guardClose(window: BrowserWindow, service: Service): (work: UnfinishedWork[]) => void {
  const runs = new Set<string>()
  let inPage: UnfinishedWork[] = []
  const unfinished = () => (runs.size > 0 ? ['run' as const, ...inPage] : inPage)
  let asking = false

  async function ask() {
    asking = true
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      title: 'Countersign',
      message: 'Quit Countersign?',
      detail: unfinished()
        .map((work) => losses[work])
        .join('\n'),
      buttons: ['Cancel', 'Quit'],
      defaultId: 0,
      cancelId: 0,
    })
    asking = false
    if (response === 1) window.destroy()
  }

  window.on('close', (event) => {
    if (unfinished().length === 0) return
    event.preventDefault()
    if (!asking) void ask()
  })
  window.webContents.on('render-process-gone', () => (inPage = []))
  service.subscribe((event) => {
    if (event.type !== 'run') return
    if (event.run.end === null) runs.add(event.run.id)
    else runs.delete(event.run.id)
  })
  // Whoever sends a signal is not there to answer.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      runs.clear()
      inPage = []
      app.quit()
    })
  }
  return (work) => (inPage = work)
}
