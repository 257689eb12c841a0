import { FileDigit, FileMinus, FileWarning } from 'lucide-react'
import { useMemo, useState } from 'react'
import { behaviourNotes } from '../../src-main/core/behaviour-notes.ts'
import type { FileDiff as Diff } from '../../src-main/core/change.ts'
import type { Verdict } from '../../src-main/core/evidence.ts'
import { lineMarks } from '../../src-main/core/line-marks.ts'
import { Callout, Empty } from '../components/states.tsx'
import { DiffEditor } from '../editor/editors.tsx'
import { MarkLegend } from './mark-legend.tsx'
import { useChanges } from './store.ts'

const withoutSpace = (text: string | null) => text?.replaceAll(/\s/g, '')

function firstChangedLine({ before, after }: Diff): number {
  const [old, now] = [(before ?? '').split('\n'), (after ?? '').split('\n')]
  return now.findIndex((line, index) => line !== old[index]) + 1 || now.length
}

interface Editing {
  text: string
  clashes?: boolean
  onType: (text: string) => void
}

function Editor({ file, text, clashes, onType }: Editing & { file: Diff }) {
  const layout = useChanges((changes) => changes.layout)
  const [line] = useState(() => firstChangedLine(file))
  return (
    <>
      {clashes && (
        <Callout tone="warn">
          This revision changed the same lines as your edit. Your text is shown against it, and saving
          replaces it.
        </Callout>
      )}
      <DiffEditor
        path={file.path}
        before={(clashes ? file.after : file.before) ?? ''}
        after={text}
        layout={layout}
        line={line}
        onEdit={onType}
      />
    </>
  )
}

interface FileDiffProps {
  file: Diff
  line?: number
  editing: Editing | undefined
  /** That of the revision shown, where there is one. */
  verdict?: Verdict
}

export function FileDiff({ file, line, editing, verdict }: FileDiffProps) {
  const layout = useChanges((changes) => changes.layout)
  const marks = useMemo(
    () => (verdict && file.after ? lineMarks(verdict, file.path, file.after.split('\n').length) : []),
    [verdict, file],
  )
  const notes = useMemo(() => (verdict ? behaviourNotes(verdict, file.path) : []), [verdict, file])
  if (file.hidden === 'binary') {
    return (
      <Empty icon={FileDigit} title="This file is not text">
        Its exact bytes are part of the revision, but there are no lines to compare.
      </Empty>
    )
  }
  if (file.hidden === 'oversized') {
    return (
      <Empty icon={FileWarning} title="This file is too large to show">
        Export the change as a patch to read it.
      </Empty>
    )
  }
  if (!editing && (file.before ?? '') === (file.after ?? '')) {
    const why = {
      added: 'It is added, empty.',
      deleted: 'It was empty, and is deleted.',
      renamed: 'It is only renamed.',
      modified: 'Only its permissions change.',
    }
    return (
      <Empty icon={FileMinus} title="No line changes in this file">
        {why[file.kind]}
      </Empty>
    )
  }
  if (editing) return <Editor key={file.path} file={file} {...editing} />
  return (
    <>
      {withoutSpace(file.before) === withoutSpace(file.after) && (
        <p className="diff-note small">Only whitespace or line ends change in this file.</p>
      )}
      <DiffEditor
        path={file.path}
        before={file.before ?? ''}
        after={file.after ?? ''}
        layout={layout}
        line={line}
        marks={marks}
        notes={notes}
      />
      <MarkLegend marks={marks} />
    </>
  )
}
