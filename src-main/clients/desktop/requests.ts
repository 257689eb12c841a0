import { readFile, stat, writeFile } from 'node:fs/promises'
import { basename, extname } from 'node:path'
import { type BrowserWindow, clipboard, dialog, nativeTheme } from 'electron'
import { z } from 'zod'
import { bytesOf, isText, textOf } from '../../core/bytes.ts'
import { mergeBytes } from '../../core/edits/merge.ts'
import { limits } from '../../core/limits.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { version } from '../../core/version.ts'
import { exportToFile } from '../../workstation/audit-files/export-file.ts'
import { verifyFile } from '../../workstation/audit-files/verify-file.ts'
import { type DraftFile, draftSchema } from './draft-file.ts'
import { type Preferences, themes } from './preferences.ts'
import type { Session } from './session.ts'

export interface RequestContext {
  window: BrowserWindow
  session: Session
  preferences: Preferences
  launchFolder: string | null
  chosenFolders: Set<string>
  /** What a crash had left open, until the page has been told. */
  recovered: string[]
  drafts: DraftFile
  setBusy: (busy: boolean) => void
  follow: () => void
}

const request = <Schema extends z.ZodType, Output>(
  input: Schema,
  handler: (input: z.output<Schema>, context: RequestContext) => Promise<Output>,
) => ({ input, handler })

async function chooseToOpen(window: BrowserWindow, options: Electron.OpenDialogOptions) {
  return (await dialog.showOpenDialog(window, options)).filePaths[0] ?? null
}

async function chooseToSave(window: BrowserWindow, name: string) {
  const extension = extname(name).slice(1)
  const filters = [{ name: extension.toUpperCase(), extensions: [extension] }]
  const { canceled, filePath } = await dialog.showSaveDialog(window, { defaultPath: basename(name), filters })
  return canceled ? null : filePath
}

/** The editor evens out a file's line ends, and saving gives each line its own again. */
const lines = z.string().transform((text) => bytesOf(text.replaceAll('\r\n', '\n')))

const nothing = z.object({})

/** What only a desktop can do. Each one that shows a dialog answers null when the user cancels it. */
export const desktopRequests = {
  'desktop.show': request(nothing, async (_, { launchFolder, preferences }) => ({
    launchFolder,
    theme: preferences.current.theme,
    version,
  })),

  'desktop.takeRecovered': request(nothing, async (_, { recovered }) => recovered.splice(0)),

  'desktop.switchActor': request(
    z.object({ actor: z.string(), passphrase: z.string().optional() }),
    (credentials, { session }) => session.switchTo(credentials),
  ),

  'desktop.leave': request(z.object({ how: z.enum(['signOut', 'lock']) }), ({ how }, { session }) =>
    session.leave(how),
  ),

  'desktop.connection': request(nothing, (_, { session }) => session.connection()),

  'desktop.connect': request(z.object({ url: z.string(), token: z.string() }), (server, { session }) =>
    session.connect(server),
  ),

  'desktop.disconnect': request(nothing, (_, { session }) => session.disconnect()),

  'desktop.cancel': request(z.object({ name: z.string() }), async ({ name }, { session }) =>
    session.cancel(name),
  ),

  'desktop.setTheme': request(z.object({ theme: z.enum(themes) }), async ({ theme }, { preferences }) => {
    nativeTheme.themeSource = theme
    preferences.save({ theme })
  }),

  'desktop.setBusy': request(z.object({ busy: z.boolean() }), async ({ busy }, { setBusy }) => setBusy(busy)),

  'desktop.follow': request(nothing, async (_, { follow }) => follow()),

  'desktop.drafts': request(nothing, async (_, { drafts }) => drafts.restore()),

  'desktop.setDraft': request(
    z.object({ key: z.string(), draft: draftSchema.nullable() }),
    async ({ key, draft }, { drafts }) => drafts.set(key, draft),
  ),

  'desktop.mergeText': request(
    z.object({ base: lines, ours: lines, theirs: lines }),
    async ({ base, ours, theirs }) => {
      const merged = mergeBytes(base, ours, theirs)
      return merged && textOf(merged)
    },
  ),

  'desktop.checkPolicy': request(z.object({ text: z.string() }), async ({ text }) =>
    (await import('../../core/decisions/policy-text.ts')).faultIn(text),
  ),

  'desktop.copy': request(z.object({ text: z.string() }), async ({ text }) => clipboard.writeText(text)),

  'desktop.chooseFolder': request(nothing, async (_, { window, chosenFolders }) => {
    const path = await chooseToOpen(window, { title: 'Open a project', properties: ['openDirectory'] })
    if (path) chosenFolders.add(path)
    return path
  }),

  'desktop.openText': request(
    z.object({ kind: z.string(), extensions: z.array(z.string()) }),
    async ({ kind, extensions }, { window }) => {
      const path = await chooseToOpen(window, {
        filters: [{ name: kind, extensions }],
        properties: ['openFile'],
      })
      if (!path) return null
      if ((await stat(path)).size > limits.fileBytes)
        throw new Refusal('too_large', `${basename(path)} is too large to import. Choose another file.`)
      const bytes = await readFile(path)
      if (!isText(bytes))
        throw new Refusal('invalid', `${basename(path)} is not UTF-8 text. Save it as that, and try again.`)
      return { name: basename(path), text: textOf(bytes) }
    },
  ),

  'desktop.saveText': request(
    z.object({ name: z.string(), text: z.string() }),
    async ({ name, text }, { window }) => {
      const path = await chooseToSave(window, name)
      if (!path) return null
      await writeFile(path, text).catch((error: unknown) => {
        throw new Refusal('unavailable', `Could not save there: ${messageOf(error)}. Choose another place.`)
      })
      return path
    },
  ),

  'desktop.exportAudit': request(
    exportToFile.input.omit({ out: true }),
    async (input, { window, session }) => {
      const out = await chooseToSave(
        window,
        `countersign-audit.${input.format === 'bundle' ? 'zip' : input.format}`,
      )
      return out === null ? null : { out, result: await session.call('audit.export', { ...input, out }) }
    },
  ),

  'desktop.verifyAuditFile': request(
    verifyFile.input.omit({ file: true }),
    async (input, { window, session }) => {
      const file = await chooseToOpen(window, { title: 'Verify an audit export', properties: ['openFile'] })
      return file === null
        ? null
        : { file, result: await session.call('audit.verifyFile', { ...input, file }) }
    },
  ),
}
