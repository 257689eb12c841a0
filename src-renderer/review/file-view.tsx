import { FileQuestionMark, Paperclip } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { Finding } from '../../src-main/core/finding.ts'
import type { Project } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { FileEditor } from '../editor/editors.tsx'
import type { Lines } from '../editor/file-editor.tsx'
import { RevealBar, useRevealed } from '../shell/reveal.tsx'
import { FindingHeader } from './finding-header.tsx'
import { showSurface } from './store.ts'
import { useTaskDraft } from './task-draft.ts'

const whyNoText = {
  binary: 'It is not UTF-8 text.',
  oversized: 'It is too large to show here.',
  missing: 'It is not in the folder now. Review again for fresh findings.',
}

interface FileViewProps {
  project: Project
  path: string
  findings: Finding[]
  /** The one that is being read. */
  finding?: Finding
}

export function FileView({ project, path, findings, finding }: FileViewProps) {
  const file = useQuery('project.readFile', { path: project.path, file: path })
  const revealed = useRevealed(`${project.path} ${path} ${file.data?.text}`, () =>
    call('project.readFile', { path: project.path, file: path, reveal: true }),
  )
  const [lines, setLines] = useState<Lines | null>(null)
  const markers = useMemo(
    () => findings.filter((other) => other.path === path && !other.dismissed && !other.fixed && !other.gone),
    [findings, path],
  )
  const { addContext } = useTaskDraft(project)
  function attach() {
    addContext({ path, ...lines })
    showSurface({ kind: 'newTask' })
  }
  return (
    <article className="fill" aria-label={finding ? 'Finding' : 'File'}>
      {finding && <FindingHeader project={project} finding={finding} />}
      <div className="toolbar subject-toolbar">
        <code className="grow clip">
          {path}
          {finding && `:${finding.line}`}
        </code>
        <Button variant="quiet" size="small" icon={Paperclip} onClick={attach}>
          {lines ? 'Use the selection in a task' : 'Use in a task'}
        </Button>
      </div>
      {file.data?.masked && <RevealBar {...revealed} />}
      <Loaded query={file}>
        {({ text, hidden }) =>
          text === null ? (
            <Empty icon={FileQuestionMark} title="This file can’t be shown">
              {whyNoText[hidden ?? 'missing']}
            </Empty>
          ) : (
            <FileEditor
              path={path}
              text={revealed.value?.text ?? text}
              findings={markers}
              line={finding?.line}
              onSelect={setLines}
            />
          )
        }
      </Loaded>
    </article>
  )
}
