import { Copy, ListChecks, Pencil } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Change, FileDiff } from '../../src-main/core/change.ts'
import { copyText } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { count } from '../components/format.ts'
import { toast } from '../components/toasts.tsx'
import { useCommand } from '../shell/commands.ts'
import { slowCall, useSlowCalls } from '../shell/slow-calls.ts'
import { discardFile, openFile, saveEdit, useEdit } from './edit.ts'
import { HunksDialog } from './hunks-dialog.tsx'
import type { RevisionProps } from './revision-tools.tsx'
import { isOpen, pinned } from './store.ts'

const quiet = { variant: 'quiet', size: 'small' } as const

/** Gives a way to ask for `work`, which is done at once or as soon as it is `ready`. */
function useOnceReady(ready: boolean, work: () => void): () => void {
  const asked = useRef(false)
  const latest = useEffectEvent(work)
  useEffect(() => {
    if (!ready || !asked.current) return
    asked.current = false
    latest()
  }, [ready])
  return () => (ready ? work() : void (asked.current = true))
}

/** Editing a proposal's files and dropping its hunks, each of which makes a new revision. */
export function EditTools({ change, viewed, onView, file }: RevisionProps & { file: FileDiff | undefined }) {
  const draft = useEdit(change)
  const edit = draft.value
  const onShow = edit?.revision === viewed.revision && !viewed.against
  const edited = onShow ? edit.files.find(({ path }) => path === file?.path) : undefined
  const saving = useSlowCalls(({ calls }) => calls.some(({ name }) => name === 'change.revise'))
  const [hunksOf, setHunksOf] = useState<{ change: Change; file: FileDiff } | null>(null)
  // Work that was proved in place is edited in its folder.
  const editable = isOpen(change) && !change.work
  const refusal =
    change.refusals.revise ??
    (viewed.revision !== change.revision || viewed.against
      ? 'Show the whole of the latest revision first.'
      : null) ??
    (change.bare ? 'Pick this patch up in its project first.' : null)
  const fileRefusal =
    refusal ??
    (edit && !onShow ? 'You have an edit of an earlier revision open. Go back to it first.' : null) ??
    (file?.hidden ? 'This file has no text to edit here.' : null)

  const startEditing = useOnceReady(file !== undefined, () => {
    if (fileRefusal) toast(fileRefusal, 'warn')
    else if (file) openFile(draft, change, file)
  })
  const follow = ({ revision }: Change) => onView((now) => ({ revision, path: now.path }))
  const save = () => saveEdit(draft, change, follow)
  const discard = () => edited && discardFile(draft, edited.path)
  useCommand('edit', startEditing, editable && !edited)
  useCommand('save', () => (refusal ? toast(refusal, 'warn') : save()), onShow && !saving)
  useCommand('discard', discard, edited !== undefined)

  return (
    <>
      {onShow && (
        <span className="grow clip small">
          {edit.files.length > 1
            ? `${count(edit.files.length, 'file')} edited.`
            : refusal
              ? 'Not saved.'
              : 'Saving proves it again.'}
        </span>
      )}
      {edit && !onShow && (
        <Button size="small" onClick={() => onView({ revision: edit.revision, path: edit.files[0]?.path })}>
          Back to your edit
        </Button>
      )}
      {editable && file && !edit && (
        <Button
          {...quiet}
          icon={ListChecks}
          label="Keep or drop hunks"
          refusal={fileRefusal}
          onClick={() => setHunksOf({ change, file })}
        />
      )}
      {editable && file && !edited && (
        <Button
          {...quiet}
          icon={Pencil}
          label="Edit the proposal"
          refusal={fileRefusal}
          command="edit"
          onClick={startEditing}
        />
      )}
      {edited && refusal && (
        <Button
          {...quiet}
          icon={Copy}
          label="Copy your text"
          onClick={() => copyText(edited.text, 'your text')}
        />
      )}
      {edited && (
        <Button size="small" onClick={discard}>
          Discard
        </Button>
      )}
      {onShow && (
        <Button size="small" variant="primary" refusal={refusal} command="save" busy={saving} onClick={save}>
          Save as a new revision
        </Button>
      )}
      {hunksOf && (
        <HunksDialog
          file={hunksOf.file}
          onKeep={(keepHunks) =>
            slowCall('change.revise', {
              ...pinned(hunksOf.change),
              files: [{ path: hunksOf.file.path, keepHunks }],
            }).then(follow)
          }
          onClose={() => setHunksOf(null)}
        />
      )}
    </>
  )
}
