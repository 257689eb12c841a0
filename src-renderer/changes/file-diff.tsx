import { FileDigit, FileMinus, FileWarning } from 'lucide-react'
import { useState } from 'react'
import type { FileDiff as Diff } from '../../src-main/core/change.ts'
import { Empty } from '../components/states.tsx'
import { DiffEditor } from '../editor/editors.ts'
import { setDraft, useChanges } from './store.ts'

const withoutSpace = (text: string | null) => text?.replaceAll(/\s/g, '')

function firstChangedLine({ before, after }: Diff): number {
  const [old, now] = [(before ?? '').split('\n'), (after ?? '').split('\n')]
  return now.findIndex((line, index) => line !== old[index]) + 1 || now.length
}

function Draft({ file, draftKey }: { file: Diff; draftKey: string }) {
  const [start] = useState(() => useChanges.getState().drafts[draftKey] ?? '')
  const layout = useChanges((changes) => changes.layout)
  return (
    <DiffEditor
      path={file.path}
      before={file.before ?? ''}
      after={start}
      layout={layout}
      line={firstChangedLine(file)}
      onEdit={(text) => setDraft(draftKey, text)}
    />
  )
}

export function FileDiff({ file, line, draftKey }: { file: Diff; line?: number; draftKey: string | null }) {
  const layout = useChanges((changes) => changes.layout)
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
  if (!draftKey && (file.before ?? '') === (file.after ?? '')) {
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
  if (draftKey) return <Draft key={draftKey} file={file} draftKey={draftKey} />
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
      />
    </>
  )
}
