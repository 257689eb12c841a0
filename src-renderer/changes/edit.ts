import { flushSync } from 'react-dom'
import type { Change, FileDiff } from '../../src-main/core/change.ts'
import { call } from '../bridge/call.ts'
import { type Draft, useDraft, useHasDraft } from '../shell/drafts.ts'
import { slowCall } from '../shell/slow-calls.ts'

interface EditedFile {
  path: string
  /** As the edit's revision has it. */
  base: string
  text: string
  /** The edit came from an earlier revision, and this one changed the same lines. */
  clashes?: boolean
}

/** An edit of one revision of a change, in any number of its files. */
export interface Edit {
  revision: number
  digest: string
  files: EditedFile[]
}

const nameOf = ({ id }: Change) => `edit ${id}`

export const useEdit = (change: Change) =>
  useDraft<Edit>(nameOf(change), 'Your edit of a change is not saved.')

/** Why these can't be decided on yet: what was typed into one of them would be left behind. */
export const useEditRefusal = (changes: Change[]): string | null =>
  useHasDraft(changes.map(nameOf))
    ? 'You have an edit open. Save it as a new revision, or discard it, first.'
    : null

function setFiles(draft: Draft<Edit>, { revision, digest }: Omit<Edit, 'files'>, files: EditedFile[]) {
  draft.set(files.length > 0 ? { revision, digest, files } : undefined)
}

export function openFile(draft: Draft<Edit>, change: Change, { path, after }: FileDiff): void {
  setFiles(draft, change, [...(draft.read()?.files ?? []), { path, base: after ?? '', text: after ?? '' }])
}

export function typeIn(draft: Draft<Edit>, path: string, text: string): void {
  const edit = draft.read()
  if (edit)
    setFiles(
      draft,
      edit,
      edit.files.map((file) => (file.path === path ? { ...file, text } : file)),
    )
}

export function discardFile(draft: Draft<Edit>, path: string): void {
  const edit = draft.read()
  if (edit)
    setFiles(
      draft,
      edit,
      edit.files.filter((file) => file.path !== path),
    )
}

/** Turns the view to the change's latest revision. */
type Show = (change: Change) => void

/** In one render, or the editor would close in between and lose its cursor. */
function setAndShow(draft: Draft<Edit>, change: Change, files: EditedFile[], show: Show) {
  flushSync(() => {
    setFiles(draft, change, files)
    show(change)
  })
}

const isTouched = ({ base, text }: EditedFile) => text !== base

/** Saves every edited file as one revision. What is typed meanwhile stays open, as an edit of that one. */
export async function saveEdit(draft: Draft<Edit>, change: Change, show: Show): Promise<void> {
  const edit = draft.read()
  const files = edit?.files.filter(isTouched).map(({ path, text }) => ({ path, text })) ?? []
  const revised =
    edit && files.length > 0
      ? await slowCall('change.revise', { id: change.id, digest: edit.digest, files })
      : change
  const since = (draft.read()?.files ?? []).map(({ path, base, text }) => ({
    path,
    base: files.find((saved) => saved.path === path)?.text ?? base,
    text,
  }))
  setAndShow(draft, revised, since.filter(isTouched), show)
}

/** Merges the edit into the change's latest revision. Where they clash, the edit's text stays as it was typed. */
export async function moveEdit(draft: Draft<Edit>, change: Change, show: Show): Promise<void> {
  const latest = await call('change.diff', { id: change.id, revision: change.revision })
  const edit = draft.read()
  const files: EditedFile[] = []
  for (const { path, base, text, clashes } of edit?.files.filter(isTouched) ?? []) {
    const theirs = latest.find((file) => file.path === path)?.after ?? null
    if (theirs === null)
      throw new Error(
        `Revision ${change.revision} has no text for ${path}. Copy your edit of it, and discard that first.`,
      )
    const merged = await call('desktop.mergeText', { base, ours: text, theirs })
    files.push({ path, base: theirs, text: merged ?? text, clashes: clashes || merged === null })
  }
  if (draft.read() !== edit) return moveEdit(draft, change, show)
  setAndShow(draft, change, files, show)
}
