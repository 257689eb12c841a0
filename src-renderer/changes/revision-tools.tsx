import { Columns2, PanelRightClose, PanelRightOpen, Rows2 } from 'lucide-react'
import type { Dispatch, SetStateAction } from 'react'
import type { Change, FileDiff as Diff } from '../../src-main/core/change.ts'
import { Button } from '../components/button.tsx'
import { EditTools } from './edit-tools.tsx'
import { useEdit } from './edit.ts'
import { setLayout, useChanges } from './store.ts'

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
  onView: Dispatch<SetStateAction<Viewed>>
}

function RevisionPicker({ change, viewed, onView }: RevisionProps) {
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

/** `file` is undefined while the diff loads. */
export function RevisionTools({ file, ...props }: RevisionProps & { file: Diff | undefined }) {
  const split = useChanges(({ layout }) => layout === 'split')
  const whyShown = useChanges((changes) => changes.whyShown)
  const editing = useEdit(props.change).value?.revision === props.viewed.revision && !props.viewed.against
  return (
    <>
      {!editing && <RevisionPicker {...props} />}
      <EditTools {...props} file={file} />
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
    </>
  )
}
