import { Uri, window, workspace } from 'vscode'
import type { Folder } from './folder.ts'

/** A tab that was restored with its edits has no document until it is shown, and a notebook never has one. */
function unsavedFiles(): Uri[] {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => tab.isDirty)
  const inTabs = tabs.map(({ input }) => {
    const { uri, modified } = (input ?? {}) as { uri?: Uri; modified?: Uri }
    return uri ?? modified
  })
  const documents = workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri)
  const files = [...inTabs, ...documents].filter((uri): uri is Uri => uri?.scheme === 'file')
  return [...new Set(files.map(({ fsPath }) => fsPath))].map((path) => Uri.file(path))
}

export const unsavedIn = (folder: Folder) => unsavedFiles().filter((uri) => folder.pathOf(uri) !== null)

/** As a request names them. */
export const unsavedParam = () => ({ unsaved: unsavedFiles().map(({ fsPath }) => fsPath) })

/** Whether all of them were saved. */
export async function saveAllIn(folder: Folder): Promise<boolean> {
  const saved = await Promise.all(unsavedIn(folder).map(async (uri) => workspace.save(uri)))
  return saved.every(Boolean)
}
