import { Columns2, FileMinus, ListChecks, PanelRightClose, PanelRightOpen, Pencil, Rows2 } from 'lucide-react'
import { useState } from 'react'
import type { Change, FileDiff as Diff } from '../../src-main/core/change.ts'
import type { RequestInput } from '../../src-preload/contract.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { useCommand } from '../shell/commands.ts'
import { slowCall } from '../shell/slow-calls.ts'
import { FileDiff } from './file-diff.tsx'
import { FileRows, testsApart } from './file-rows.tsx'
import { HunksDialog } from './hunks-dialog.tsx'
import { fileKey, isOpen, pinned, setDraft, setLayout, toggleReviewed, useChanges } from './store.ts'

export interface Viewed {
  revision: number
  /** An earlier revision to compare with, in place of the project's files. */
  against?: number
  path?: string
  line?: number
}

interface RevisionViewProps {
  change: Change
  viewed: Viewed
  onView: (viewed: Viewed) => void
}

function RevisionPicker({ change, viewed, onView }: RevisionViewProps) {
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

function Tools({ change, viewed, onView, file }: RevisionViewProps & { file: Diff }) {
  const key = fileKey(change, viewed.revision, file.path)
  const editing = useChanges(({ drafts }) => drafts[key] !== undefined)
  const split = useChanges(({ layout }) => layout === 'split')
  const whyShown = useChanges((changes) => changes.whyShown)
  const [choosingHunks, setChoosingHunks] = useState(false)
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

  if (editing) {
    return (
      <>
        <span className="grow clip small">Saving proves it again.</span>
        <Button size="small" onClick={() => setDraft(key, undefined)}>
          Discard
        </Button>
        <Button
          size="small"
          variant="primary"
          refusal={refusal}
          onClick={() => revise({ text: useChanges.getState().drafts[key] })}
        >
          Save as a new revision
        </Button>
      </>
    )
  }
  return (
    <>
      <RevisionPicker change={change} viewed={viewed} onView={onView} />
      {isOpen(change) && (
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
            onClick={() => setDraft(key, file.after ?? '')}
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

/** The files and the diff of one revision. */
export function RevisionView(props: RevisionViewProps) {
  const { change, viewed, onView } = props
  const diff = useQuery(
    'change.diff',
    { id: change.id, revision: viewed.revision, against: viewed.against },
    { live: false },
  )
  const files = testsApart(diff.data ?? [])
  const position = Math.max(
    0,
    files.findIndex(({ path, renamedFrom }) => viewed.path && [path, renamedFrom].includes(viewed.path)),
  )
  const file = files[position]
  const keyOf = (path: string) => fileKey(change, viewed.revision, path)
  const editing = useChanges(({ drafts }) => file !== undefined && drafts[keyOf(file.path)] !== undefined)
  const select = (path?: string) => path && onView({ ...viewed, path, line: undefined })
  useCommand('nextFile', () => select(files[position + 1]?.path))
  useCommand('previousFile', () => select(files[position - 1]?.path))
  useCommand('markReviewed', () => file && toggleReviewed(keyOf(file.path)))

  return (
    <section className="fill revision" aria-label="Diff">
      <div className="toolbar subject-toolbar">
        {file ? <Tools {...props} file={file} /> : <RevisionPicker {...props} />}
      </div>
      <Loaded query={diff}>
        {() =>
          file ? (
            <>
              <FileRows files={files} selected={file.path} keyOf={keyOf} onSelect={select} />
              <FileDiff file={file} line={viewed.line} draftKey={editing ? keyOf(file.path) : null} />
            </>
          ) : (
            <Empty icon={FileMinus} title="No file differs">
              {viewed.against
                ? 'These two revisions hold the same files.'
                : 'This revision only runs commands.'}
            </Empty>
          )
        }
      </Loaded>
    </section>
  )
}
