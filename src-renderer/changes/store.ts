import { create } from 'zustand'
import type { Change } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'
import { toast } from '../components/toasts.tsx'
import { openDock } from '../dock/store.ts'
import { showChange } from '../shell/navigation.ts'
import { useSession } from '../shell/session.ts'
import { slowCall } from '../shell/slow-calls.ts'
import { setUnfinished } from '../shell/unfinished.ts'

interface ChangesState {
  layout: 'split' | 'unified'
  /** The decision is shown beside the diff. */
  whyShown: boolean
  /** By `fileKey`. */
  reviewed: Record<string, boolean>
  /** Edits not yet saved as a revision, by `fileKey`. They survive a look at something else. */
  drafts: Record<string, string | undefined>
  /** What the undo strip offers to undo. */
  lastApplied: Change[] | null
}

export const useChanges = create<ChangesState>(() => ({
  layout: localStorage.getItem('diff layout') === 'unified' ? 'unified' : 'split',
  whyShown: true,
  reviewed: {},
  drafts: {},
  lastApplied: null,
}))

useSession.subscribe((session, previous) => {
  if (session.project?.path !== previous.project?.path) useChanges.setState({ lastApplied: null })
})

useChanges.subscribe(({ drafts }) =>
  setUnfinished(
    'edit',
    Object.values(drafts).some((text) => text !== undefined),
  ),
)

export const fileKey = (change: Change, revision: number, path: string) => `${change.id} ${revision} ${path}`

export function setLayout(layout: ChangesState['layout']): void {
  localStorage.setItem('diff layout', layout)
  useChanges.setState({ layout })
}

export const toggleReviewed = (key: string) =>
  useChanges.setState(({ reviewed }) => ({ reviewed: { ...reviewed, [key]: !reviewed[key] } }))

export const setDraft = (key: string, text: string | undefined) =>
  useChanges.setState(({ drafts }) => ({ drafts: { ...drafts, [key]: text } }))

/** Why these can't be decided on yet: what was typed into one of them would be left behind. */
export function useDraftRefusal(changes: Change[]): string | null {
  const editing = useChanges(({ drafts }) =>
    Object.entries(drafts).some(
      ([key, text]) =>
        text !== undefined && changes.some((change) => key.startsWith(fileKey(change, change.revision, ''))),
    ),
  )
  return editing ? 'You have an edit open. Save it as a new revision, or discard it, first.' : null
}

export const isOpen = ({ status }: Change) =>
  status === 'pending' || status === 'approved' || status === 'blocked' || status === 'changes_requested'

export const pinned = ({ id, digest }: Change) => ({ id, digest })

/** The open folder, if the change is for it or for no project yet. Otherwise the service finds the folder. */
export function folderFor(change: Change): string | undefined {
  const { project } = useSession.getState()
  return !change.project || change.project.id === project?.id ? project?.path : undefined
}

export async function proposePatchFile(path: string): Promise<void> {
  const file = await call('desktop.openText', { kind: 'Patch', extensions: ['patch', 'diff'] })
  if (file) showChange((await slowCall('change.propose', { path, patch: file.text })).id)
}

export async function applyChanges(changes: [Change, ...Change[]]): Promise<void> {
  if (changes.some(({ commands }) => commands.length > 0)) openDock('terminal')
  const applied = await slowCall('change.apply', {
    changes: changes.map(pinned),
    path: folderFor(changes[0]),
  })
  useChanges.setState({ lastApplied: applied.changes })
  if (applied.changes.some(({ work }) => work))
    toast('Your work is recorded as applied. It was already in the folder.')
  const failed = applied.commands.find(({ exitCode }) => exitCode !== 0)
  if (failed)
    toast(
      `The files were applied, but this command failed: ${failed.command}\nIts output is in the terminal.`,
      'bad',
    )
}

export async function undoChange(id: string): Promise<void> {
  const undone = await call('change.undo', { id }).finally(refresh)
  useChanges.setState({ lastApplied: null })
  if (undone[0]?.work) toast('The undo was recorded. Your files are as they were.')
  else toast(undone.length === 1 ? 'The change was undone.' : `${undone.length} changes were undone.`)
}
