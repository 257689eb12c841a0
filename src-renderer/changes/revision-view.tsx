import { FileMinus } from 'lucide-react'
import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Empty, Loaded } from '../components/states.tsx'
import { useCommand } from '../shell/commands.ts'
import { RevealBar, useRevealed } from '../shell/reveal.tsx'
import { useStillLoading } from '../shell/second-press.ts'
import { useIdentity } from '../shell/session.ts'
import { typeIn, useEdit } from './edit.ts'
import { FileDiff } from './file-diff.tsx'
import { FileRows, testsApart } from './file-rows.tsx'
import { type RevisionProps, RevisionTools } from './revision-tools.tsx'
import { toggleReviewed } from './store.ts'

/** The files and the diff of one revision. */
export function RevisionView(props: RevisionProps) {
  const { change, viewed, onView } = props
  const draft = useEdit(change)
  const edit = draft.value?.revision === viewed.revision && !viewed.against ? draft.value : undefined
  const asked = { id: change.id, revision: viewed.revision, against: viewed.against }
  const diff = useQuery(
    'change.diff',
    asked,
    // Someone who types through a save keeps their editor while the new revision is read.
    { on: 'never', keepLast: edit !== undefined },
  )
  useStillLoading(diff.data === undefined && diff.error === null)
  // The change's own list stands in while the diff loads, so that a key pressed then is not lost.
  const isLatest = viewed.revision === change.revision && viewed.against === undefined
  const files = testsApart(diff.data ?? (isLatest ? change.files : []))
  const position = Math.max(
    0,
    files.findIndex(({ path, renamedFrom }) => viewed.path && [path, renamedFrom].includes(viewed.path)),
  )
  const file = diff.data?.find(({ path }) => path === files[position]?.path)
  const revealed = useRevealed(JSON.stringify(asked), () => call('change.reveal', asked))
  const identity = useIdentity()
  const keyOf = (path: string) => `${identity} ${change.id} ${viewed.revision} ${path}`
  const edited = edit?.files.find(({ path }) => path === file?.path)
  const editing = edited && { ...edited, onType: (text: string) => typeIn(draft, edited.path, text) }
  const select = (path?: string) => path && onView({ ...viewed, path, line: undefined })
  useCommand('nextFile', () => select(files[position + 1]?.path))
  useCommand('previousFile', () => select(files[position - 1]?.path))
  useCommand('markReviewed', () => files[position] && toggleReviewed(keyOf(files[position].path)))

  return (
    <section className="fill revision" aria-label="Diff">
      <div className="toolbar subject-toolbar">
        <RevisionTools {...props} file={file} />
      </div>
      <Loaded query={diff}>
        {() =>
          file ? (
            <>
              <FileRows
                files={files}
                selected={file.path}
                edited={edit?.files.map(({ path }) => path) ?? []}
                keyOf={keyOf}
                onSelect={select}
              />
              {file.masked && !editing && <RevealBar {...revealed} />}
              <FileDiff
                file={(!editing && revealed.value?.files.find(({ path }) => path === file.path)) || file}
                line={viewed.line}
                editing={editing}
                verdict={viewed.revision === change.revision ? change.evidence?.verdict : undefined}
              />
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
