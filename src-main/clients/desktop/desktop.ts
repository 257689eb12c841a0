import { app, type BrowserWindow } from 'electron'
import { z } from 'zod'
import type { WindowEvent } from '../../../src-preload/contract.ts'
import { Refusal } from '../../core/refusal.ts'
import { preloadUseCases } from '../../host/preload.ts'
import { openService } from '../../host/service.ts'
import { isUseCase, useCaseNamed } from '../../host/use-cases.ts'
import { parseInput } from '../../use-case/use-case.ts'
import { guardClose } from './close-guard.ts'
import { DraftFile } from './draft-file.ts'
import { keychain } from './keychain.ts'
import { createNotifier } from './notifications.ts'
import type { Preferences } from './preferences.ts'
import { desktopRequests, type RequestContext } from './requests.ts'
import { openSession } from './session.ts'

export interface Desktop {
  answer: (name: string, input: unknown) => Promise<unknown>
  offerFolder: (path: string) => void
  close: () => Promise<void>
}

interface Options {
  home: string
  window: BrowserWindow
  preferences: Preferences
  send: (event: WindowEvent) => void
  launchFolder: string | null
}

const namesFolder = z.object({ path: z.string() })

/** The window's door onto the service. */
export async function openDesktop({ home, send, ...options }: Options): Promise<Desktop> {
  const service = await openService({ home, keychain })
  const session = await openSession(service)
  const chosenFolders = new Set(options.launchFolder ? [options.launchFolder] : [])
  const drafts = new DraftFile(app.getPath('userData'))
  let stopFollowing = () => {}
  const context: RequestContext = {
    ...options,
    session,
    chosenFolders,
    recovered: service.recovered,
    drafts,
    setBusy: guardClose(options.window, service, drafts),
    // From the start each time, since a page that has just loaded has missed what was told before.
    follow() {
      stopFollowing()
      stopFollowing = service.follow((name, input) => session.call(name, input), send)
    },
  }
  void preloadUseCases()
  service.subscribe(send)
  service.subscribe(createNotifier(options.window, session, send))

  /** The page may name only a folder that the user has pointed at, since this launch or before. */
  async function requireChosen(path: string) {
    if (chosenFolders.has(path)) return
    for (const project of await session.call('project.recent', {})) chosenFolders.add(project.path)
    if (!chosenFolders.has(path))
      throw new Refusal('forbidden', `Open ${path} with File → Open folder first.`)
  }

  async function answer(name: string, input: unknown) {
    if (Object.hasOwn(desktopRequests, name)) {
      const request = desktopRequests[name as keyof typeof desktopRequests]
      return request.handler(parseInput(request.input, input, 'desktop') as never, context)
    }
    if (!isUseCase(name) || (await useCaseNamed(name)).withheld)
      throw new Refusal('forbidden', `The window may not ask for ${name}.`)
    const folder = namesFolder.safeParse(input)
    if (folder.success) await requireChosen(folder.data.path)
    // The service checks the input against the use case's schema.
    return session.call(name, input as never)
  }

  return {
    answer,
    offerFolder(path) {
      chosenFolders.add(path)
      send({ type: 'open', path })
    },
    close: () => service.close(),
  }
}
