import { type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent, ipcMain } from 'electron'
import { type Answer, channels, type Problem } from '../../../src-preload/contract.ts'
import { Refusal } from '../../core/refusal.ts'
import { explainFailure } from '../../platform/explain-failure.ts'
import { defaultHome } from '../../platform/home.ts'
import type { Desktop } from './desktop.ts'
import { pageUrl } from './page.ts'

function problemOf(error: unknown): Problem {
  const shown = explainFailure(error, 'do that', defaultHome())
  if (shown instanceof Refusal) return { code: shown.code, message: shown.message, line: shown.line }
  return { code: 'unexpected', message: shown.message }
}

/** The only place where the main process listens to the page. */
export function answerPage(window: BrowserWindow, desktop: Promise<Desktop>, onDrop: (path: string) => void) {
  // A service that can't open is reported to the page, as the answer to its first call.
  desktop.catch(() => {})
  const isOurs = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent) =>
    !window.isDestroyed() &&
    senderFrame === window.webContents.mainFrame &&
    senderFrame.url.startsWith(pageUrl)

  ipcMain.handle(channels.call, async (event, name: unknown, input: unknown): Promise<Answer<unknown>> => {
    try {
      if (!isOurs(event)) throw new Refusal('forbidden', 'Only the Countersign window may make requests.')
      if (typeof name !== 'string') throw new Refusal('invalid', 'A request needs a name.')
      return { value: await (await desktop).answer(name, input) }
    } catch (error) {
      return { problem: problemOf(error) }
    }
  })
  ipcMain.on(channels.drop, (event, path: unknown) => {
    if (isOurs(event) && typeof path === 'string' && path !== '') onDrop(path)
  })
}
