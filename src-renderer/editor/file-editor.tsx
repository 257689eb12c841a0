import { editor } from 'monaco-editor/editor'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Finding } from '../../src-main/core/finding.ts'
import type { LineMark } from '../../src-main/core/line-marks.ts'
import { markLines } from './line-marks.ts'
import { markFindings } from './markers.ts'
import { createModel, editorOptions, useEditorTheme } from './monaco.ts'

export interface Lines {
  startLine: number
  endLine: number
}

interface FileEditorProps {
  path: string
  text: string
  findings?: readonly Finding[]
  marks?: readonly LineMark[]
  /** Tints every line. */
  whole?: 'added' | 'deleted'
  /** A line to point out. */
  line?: number
  onSelect?: (lines: Lines | null) => void
}

/** A file to read, with its findings as markers.  */
export default function FileEditor({ path, text, findings, marks, whole, line, onSelect }: FileEditorProps) {
  const element = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<editor.IStandaloneCodeEditor | null>(null)
  const selected = useEffectEvent((lines: Lines | null) => onSelect?.(lines))
  useEditorTheme()

  useEffect(() => {
    const model = createModel(text, path)
    const options = {
      ...editorOptions,
      model,
      readOnly: true,
      folding: false,
      glyphMargin: whole === 'added',
      lineDecorationsWidth: 18,
      tabFocusMode: true,
      ariaLabel: path,
    }
    const created = editor.create(element.current!, options)
    created.onDidChangeCursorSelection(({ selection }) => {
      const endLine = selection.endLineNumber - (selection.endColumn === 1 ? 1 : 0)
      selected(selection.isEmpty() ? null : { startLine: selection.startLineNumber, endLine })
    })
    if (whole) {
      const tint = { isWholeLine: true, className: `${whole}-line` }
      created.createDecorationsCollection([
        {
          range: model
            .getFullModelRange()
            .setEndPosition(model.getLineCount() - Number(text.endsWith('\n')), 1),
          options: tint,
        },
      ])
    }
    setView(created)
    return () => {
      created.dispose()
      model.dispose()
    }
  }, [path, text, whole])

  useEffect(() => {
    const model = view?.getModel()
    if (model && findings) markFindings(model, findings)
  }, [view, findings])

  useEffect(() => markLines(view?.getModel(), marks), [view, marks])

  useEffect(() => {
    if (!view || !line) return
    const range = { startLineNumber: line, startColumn: 1, endLineNumber: line, endColumn: 1 }
    const pointer = view.createDecorationsCollection([
      { range, options: { isWholeLine: true, className: 'pointed-line' } },
    ])
    view.revealLineInCenter(line, editor.ScrollType.Immediate)
    return () => pointer.clear()
  }, [view, line])

  return (
    <div className="code-surface">
      <div ref={element} />
    </div>
  )
}
