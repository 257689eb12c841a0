import { createRef } from 'react'
import { flushSync } from 'react-dom'
import { create } from 'zustand'
import type { Change } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'
import { toast } from '../components/toasts.tsx'
import { openDock } from '../dock/store.ts'
import { showChange, useNavigation } from '../shell/navigation.ts'
import { noteMoved } from '../shell/second-press.ts'
import { useSession } from '../shell/session.ts'
import { slowCall } from '../shell/slow-calls.ts'

interface ChangesState {
  layout: 'split' | 'unified'
  /** The decision is shown beside the diff. */
  whyShown: boolean
  whyTab: 'why' | 'ask'
  /** By who marked it, the change, the revision and the path. */
  reviewed: Record<string, boolean>
  /** What the undo strip offers to undo. */
  lastApplied: Change[] | null
}

export const useChanges = create<ChangesState>(() => ({
  layout: localStorage.getItem('diff layout') === 'unified' ? 'unified' : 'split',
  whyShown: true,
  whyTab: 'why',
  reviewed: {},
  lastApplied: null,
}))

useSession.subscribe((session, previous) => {
  const sameActor = session.me?.actor.id === previous.me?.actor.id
  if (!sameActor || session.project?.path !== previous.project?.path)
    useChanges.setState({ lastApplied: null })
})

export function setLayout(layout: ChangesState['layout']): void {
  localStorage.setItem('diff layout', layout)
  useChanges.setState({ layout })
}

export const chatBox = createRef<HTMLInputElement>()

export function openChat(): void {
  flushSync(() => useChanges.setState({ whyShown: true, whyTab: 'ask' }))
  chatBox.current?.focus()
}

export const toggleReviewed = (key: string) =>
  useChanges.setState(({ reviewed }) => ({ reviewed: { ...reviewed, [key]: !reviewed[key] } }))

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
  if (!file) return
  const from = useNavigation.getState().pane
  const { id, title } = await slowCall('change.propose', { path, patch: file.text })
  // Whoever has gone on to something else is not pulled away from it.
  if (useNavigation.getState().pane !== from || document.querySelector('[role=dialog], [data-editable]'))
    return toast(`Proposed: ${title}. It is under Changes.`)
  noteMoved()
  showChange(id)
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
  if (applied.notes.length > 0) toast(applied.notes.join(' '), 'warn')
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
