import { commands, type SourceControl, window, workspace } from 'vscode'
import { Folder } from '../folder.ts'
import { confirm, pick, tell } from '../messages.ts'
import { paragraphs } from '../text.ts'
import { type Parts, subjectOf } from './parts.ts'

export async function oneOf(folders: Folder[]): Promise<Folder | undefined> {
  if (folders.length <= 1) return folders[0]
  const items = folders.map((value) => ({ label: value.name, description: value.uri.fsPath, value }))
  return pick('Which folder?', items)
}

/** The folder that a command is for: that of its row or repository, or the one that the user picks. */
export async function chooseFolder({ state }: Parts, from: unknown): Promise<Folder | undefined> {
  if (!workspace.isTrusted)
    return tell(
      'warning',
      "Countersign runs a folder's tests, so it works only in a workspace that you trust.",
      {
        'Manage Workspace Trust': () => commands.executeCommand('workbench.trust.manage'),
      },
    )
  if (state.folders.length === 0)
    return tell('info', 'Open the folder of a project first.', {
      'Open Folder…': () => commands.executeCommand('vscode.openFolder'),
    })
  const { folder } = subjectOf(from)
  if (folder) return folder
  const repository = (from as SourceControl | undefined)?.rootUri
  if (repository && workspace.getWorkspaceFolder(repository)) return state.folderAt(repository)
  if (repository) {
    const inside = state.folders.filter(({ uri }) => new Folder(repository).pathOf(uri) !== null)
    if (inside.length > 0) return oneOf(inside)
    return tell('info', `${repository.fsPath} is outside this workspace. Add it to the workspace first.`)
  }
  const inFront = state.folderHolding(window.activeTextEditor?.document.uri)
  return oneOf(state.folders.toSorted((a, b) => Number(b === inFront) - Number(a === inFront)))
}

/**
 * Whether to go on. Workspace Trust asks the same question as Countersign, so its answer is carried over.
 * The user is asked where VS Code never asks, or where they have told Countersign no.
 */
export async function settleTrust({ host }: Parts, folder: Folder, ...without: string[]): Promise<boolean> {
  const { trusted, name, warning } = (folder.project = await host.call('project/open', folder.param))
  if (trusted) return true
  const answered =
    trusted === null && !warning && workspace.getConfiguration('security.workspace.trust').get('enabled')
  if (!answered) {
    const yes = 'Trust and Run Checks'
    const detail = paragraphs(warning, "Countersign runs the project's own tests and scripts, in a copy.")
    const choice = await confirm(`Do you trust the code in ${name}?`, detail, yes, ...without)
    if (choice !== yes) return choice !== undefined
  }
  folder.project = await host.call('project/trust', { ...folder.param, trusted: true })
  return true
}
