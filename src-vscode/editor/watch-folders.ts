import { type Disposable, type Uri, workspace } from 'vscode'
import type { State } from '../state.ts'
import { coalesced } from '../timing.ts'

/** A saved edit outdates a proof and moves findings, and the store hears nothing of it. */
export function watchFolders(state: State): Disposable[] {
  const watcher = workspace.createFileSystemWatcher('**/*')
  const refresh = coalesced(state.refresh, 2000)

  function onEdit(uri: Uri) {
    const folder = state.folderHolding(uri)
    const path = folder?.pathOf(uri)
    if (!folder || !path || /(^|\/)(\.git|node_modules)(\/|$)/.test(path)) return
    if (folder.work || folder.findings.some((finding) => finding.path === path)) void refresh()
  }

  return [
    watcher,
    watcher.onDidChange(onEdit),
    watcher.onDidCreate(onEdit),
    watcher.onDidDelete(onEdit),
    workspace.onDidSaveTextDocument(({ uri }) => onEdit(uri)),
    workspace.onDidChangeWorkspaceFolders(() => state.followWorkspace()),
    workspace.onDidGrantWorkspaceTrust(() => state.followWorkspace()),
  ]
}
