import { editor } from 'monaco-editor/editor'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { useCommand } from '../shell/commands.ts'
import { createModel, editorOptions, useEditorTheme } from './monaco.ts'

interface DiffEditorProps {
  path: string
  before: string
  after: string
  /** Side by side falls back on one column where two would be too narrow to read. */
  layout?: 'split' | 'unified'
  /** A line of `after` to bring into view. */
  line?: number
  /** Makes `after` editable. It is then the text to start from. */
  onEdit?: (text: string) => void
}

/** Load it with `lazy`, since it brings Monaco with it. */
export default function DiffEditor({ path, before, after, layout = 'split', line, onEdit }: DiffEditorProps) {
  const element = useRef<HTMLDivElement>(null)
  const [diff, setDiff] = useState<editor.IStandaloneDiffEditor | null>(null)
  const editable = onEdit !== undefined
  const edited = useEffectEvent((text: string) => onEdit?.(text))
  useEditorTheme()

  useEffect(() => {
    const created = editor.createDiffEditor(element.current!, {
      ...editorOptions,
      ignoreTrimWhitespace: false,
      renderSideBySideInlineBreakpoint: 600,
      renderOverviewRuler: false,
      renderMarginRevertIcon: false,
      renderGutterMenu: false,
      glyphMargin: false,
      originalAriaLabel: 'Before the change',
      modifiedAriaLabel: 'After the change',
      wordWrap: 'on',
      wrappingIndent: 'indent',
    })
    setDiff(created)
    return () => created.dispose()
  }, [])

  useEffect(() => {
    diff?.updateOptions({
      readOnly: !editable,
      tabFocusMode: !editable,
      renderSideBySide: layout === 'split' && before !== '' && after !== '',
      hideUnchangedRegions: { enabled: !editable, contextLineCount: 6, minimumLineCount: 6 },
    })
  }, [diff, editable, layout, before, after])

  useEffect(() => {
    if (!diff) return
    const original = createModel(before, path)
    const modified = createModel(after, path)
    const view = diff.createViewModel({ original, modified })
    diff.setModel(view)
    diff.revealFirstDiff()
    modified.onDidChangeContent(() => edited(modified.getValue()))
    return () => {
      diff.setModel(null)
      for (const part of [view, original, modified]) part.dispose()
    }
  }, [diff, path, before, after, editable])

  useEffect(() => {
    if (!diff || !line) return
    diff.setPosition({ lineNumber: line, column: 1 })
    diff.revealLineInCenter(line)
  }, [diff, line, path])

  useCommand('nextHunk', () => diff?.goToDiff('next'))
  useCommand('previousHunk', () => diff?.goToDiff('previous'))
  useCommand('accessibleDiff', () => diff?.accessibleDiffViewerNext())

  return (
    <div className="editor" data-editable={editable || undefined}>
      <div ref={element} />
    </div>
  )
}
