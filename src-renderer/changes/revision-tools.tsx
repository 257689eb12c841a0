import { Columns2, ListChecks, PanelRightClose, PanelRightOpen, Pencil, Rows2 } from 'lucide-react'
import { useState } from 'react'
import type { Change, FileDiff as Diff } from '../../src-main/core/change.ts'
import type { RequestInput } from '../../src-preload/contract.ts'
import { Button } from '../components/button.tsx'
import { toast } from '../components/toasts.tsx'
import { useCommand } from '../shell/commands.ts'
import { slowCall, useSlowCalls } from '../shell/slow-calls.ts'
import { HunksDialog } from './hunks-dialog.tsx'
import { fileKey, isOpen, pinned, setDraft, setLayout, useChanges } from './store.ts'

export interface Viewed {
  revision: number
  /** An earlier revision to compare with, in place of the project's files. */
  against?: number
  path?: string
  line?: number
}

export interface RevisionProps {
  change: Change
  viewed: Viewed
  onView: (viewed: Viewed) => void
}

export function RevisionPicker({ change, viewed, onView }: RevisionProps) {
  if (change.revisions.length === 1) return <span className="grow muted small">Revision 1</span>
  return (
    <div className="row grow">
      <select
        className="input small"
        aria-label="Revision"
        value={viewed.revision}
        onChange={({ target }) => onView({ revision: Number(target.value), path: viewed.path })}
      >
        {change.revisions.map(({ number }) => (
          <option key={number} value={number}>
            Revision {number} of {change.revision}
          </option>
        ))}
      </select>
      {viewed.revision > 1 && (
        <Button
          variant="quiet"
          size="small"
          aria-pressed={viewed.against !== undefined}
          onClick={() => onView({ ...viewed, against: viewed.against ? undefined : viewed.revision - 1 })}
        >
          Since revision {viewed.against ?? viewed.revision - 1}
        </Button>
      )}
    </div>
  )
}

export function RevisionTools({ change, viewed, onView, file }: RevisionProps & { file: Diff }) {
  const key = fileKey(change, viewed.revision, file.path)
  const editing = useChanges(({ drafts }) => drafts[key] !== undefined)
  const split = useChanges(({ layout }) => layout === 'split')
  const whyShown = useChanges((changes) => changes.whyShown)
  const [choosingHunks, setChoosingHunks] = useState(false)
  // Work that was proved in place is edited in its folder.
  const editable = isOpen(change) && !change.work
  const refusal =
    change.refusals.revise ??
    (viewed.revision !== change.revision || viewed.against
      ? 'Show the whole of the latest revision first.'
      : null) ??
    (change.bare ? 'Pick this patch up in its project first.' : null) ??
    (file.hidden ? 'This file has no text to edit here.' : null)

  async function revise(edit: Omit<RequestInput<'change.revise'>['files'][number], 'path'>) {
    const revised = await slowCall('change.revise', {
      ...pinned(change),
      files: [{ path: file.path, ...edit }],
    })
    setDraft(key, undefined)
    onView({ revision: revised.revision, path: file.path })
  }

  const startEditing = () => setDraft(key, file.after ?? '')
  const save = () => revise({ text: useChanges.getState().drafts[key] })
  const saving = useSlowCalls(({ calls }) => calls.some(({ name }) => name === 'change.revise'))
  useCommand('edit', () => (refusal ? toast(refusal, 'warn') : startEditing()), editable && !editing)
  useCommand('save', () => (refusal ? toast(refusal, 'warn') : save()), editing && !saving)
  useCommand('discard', () => setDraft(key, undefined), editing)

  if (editing) {
    return (
      <>
        <span className="grow clip small">Saving proves it again.</span>
        <Button size="small" onClick={() => setDraft(key, undefined)}>
          Discard
        </Button>
        <Button size="small" variant="primary" refusal={refusal} command="save" busy={saving} onClick={save}>
          Save as a new revision
        </Button>
      </>
    )
  }
  return (
    <>
      <RevisionPicker change={change} viewed={viewed} onView={onView} />
      {editable && (
        <>
          <Button
            variant="quiet"
            size="small"
            icon={ListChecks}
            label="Keep or drop hunks"
            refusal={refusal}
            onClick={() => setChoosingHunks(true)}
          />
          <Button
            variant="quiet"
            size="small"
            icon={Pencil}
            label="Edit the proposal"
            refusal={refusal}
            command="edit"
            onClick={startEditing}
          />
        </>
      )}
      <Button
        variant="quiet"
        size="small"
        icon={split ? Rows2 : Columns2}
        label={split ? 'Show in one column' : 'Show side by side'}
        onClick={() => setLayout(split ? 'unified' : 'split')}
      />
      <Button
        variant="quiet"
        size="small"
        icon={whyShown ? PanelRightClose : PanelRightOpen}
        label={whyShown ? 'Hide the decision' : 'Show the decision'}
        onClick={() => useChanges.setState({ whyShown: !whyShown })}
      />
      {choosingHunks && (
        <HunksDialog
          file={file}
          onKeep={(keepHunks) => revise({ keepHunks })}
          onClose={() => setChoosingHunks(false)}
        />
      )}
    </>
  )
}
