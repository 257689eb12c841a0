import { FileMinus } from 'lucide-react'
import { useQuery } from '../bridge/use-query.ts'
import { Empty, Loaded } from '../components/states.tsx'
import { useCommand } from '../shell/commands.ts'
import { FileDiff } from './file-diff.tsx'
import { FileRows, testsApart } from './file-rows.tsx'
import { RevisionPicker, type RevisionProps, RevisionTools } from './revision-tools.tsx'
import { fileKey, toggleReviewed, useChanges } from './store.ts'

/** The files and the diff of one revision. */
export function RevisionView(props: RevisionProps) {
  const { change, viewed, onView } = props
  const diff = useQuery(
    'change.diff',
    { id: change.id, revision: viewed.revision, against: viewed.against },
    { on: 'never' },
  )
  // The change's own list stands in while the diff loads, so that a key pressed then is not lost.
  const isLatest = viewed.revision === change.revision && viewed.against === undefined
  const files = testsApart(diff.data ?? (isLatest ? change.files : []))
  const position = Math.max(
    0,
    files.findIndex(({ path, renamedFrom }) => viewed.path && [path, renamedFrom].includes(viewed.path)),
  )
  const file = diff.data?.find(({ path }) => path === files[position]?.path)
  const keyOf = (path: string) => fileKey(change, viewed.revision, path)
  const editing = useChanges(({ drafts }) => file !== undefined && drafts[keyOf(file.path)] !== undefined)
  const select = (path?: string) => path && onView({ ...viewed, path, line: undefined })
  useCommand('nextFile', () => select(files[position + 1]?.path))
  useCommand('previousFile', () => select(files[position - 1]?.path))
  useCommand('markReviewed', () => file && toggleReviewed(keyOf(file.path)))

  return (
    <section className="fill revision" aria-label="Diff">
      <div className="toolbar subject-toolbar">
        {file ? <RevisionTools {...props} file={file} /> : <RevisionPicker {...props} />}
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
