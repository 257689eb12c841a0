import { editor } from 'monaco-editor/editor'
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import type { BehaviourNote } from '../../src-main/core/behaviour-notes.ts'
import type { LineMark } from '../../src-main/core/line-marks.ts'
import { showNotes } from './behaviour-notes.ts'
import { markLines } from './line-marks.ts'
import { CONTEXT_LINES, createModel, editorOptions, useEditorTheme } from './monaco.ts'

export interface DiffEditorProps {
  path: string
  before: string
  after: string
  /** Side by side falls back on one column where two would be too narrow to read. */
  layout?: 'split' | 'unified'
  /** A line of `after` to bring into view. */
  line?: number
  /** What the tests made of the lines of `after`. */
  marks?: readonly LineMark[]
  /** How its functions differ from those of `before`. */
  notes?: readonly BehaviourNote[]
  /** Makes `after` editable. It should then follow what is typed. */
  onEdit?: (text: string) => void
}

export type Move = 'next' | 'previous' | 'read'

interface Moves {
  /** Keys that were pressed. They are acted on once there is a diff to move in. */
  moves: readonly Move[]
  onMoved: (count: number) => void
}

// Monaco forgets these at each update that leaves them out.
const sideNames = { originalAriaLabel: 'Before the change', modifiedAriaLabel: 'After the change' }

export default function Comparison(props: DiffEditorProps & Moves) {
  const { path, before, after, layout = 'split', line, marks, notes, onEdit, moves, onMoved } = props
  const element = useRef<HTMLDivElement>(null)
  const [diff, setDiff] = useState<editor.IStandaloneDiffEditor | null>(null)
  const [comparing, setComparing] = useState(true)
  const editable = onEdit !== undefined
  const edited = useEffectEvent((text: string) => onEdit?.(text))
  const latestAfter = useEffectEvent(() => after)
  // Typing changes `after`, and must keep the model with its cursor and its undo stack.
  const fixedAfter = editable ? null : after
  const hasLine = useEffectEvent(() => line !== undefined)
  const moved = useEffectEvent(onMoved)
  useEditorTheme()

  useEffect(() => {
    diff?.updateOptions({
      ...sideNames,
      readOnly: !editable,
      tabFocusMode: !editable,
      renderSideBySide: layout === 'split',
      hideUnchangedRegions: { enabled: !editable, contextLineCount: CONTEXT_LINES, minimumLineCount: 6 },
    })
  }, [diff, editable, layout])

  useEffect(() => {
    if (!diff) return
    const original = createModel(before, path)
    const modified = createModel(fixedAfter ?? latestAfter(), path)
    const view = diff.createViewModel({ original, modified })
    diff.setModel(view)
    // It moves the cursor once the diff is computed, which may be after typing has begun.
    if (!editable && !hasLine()) diff.revealFirstDiff()
    if (editable) diff.getModifiedEditor().focus()
    modified.onDidChangeContent(({ isFlush }) => isFlush || edited(modified.getValue()))
    return () => {
      diff.setModel(null)
      for (const part of [view, original, modified]) part.dispose()
    }
  }, [diff, path, before, fixedAfter, editable])

  // At once, since a later effect could find the model a keystroke ahead.
  useLayoutEffect(() => {
    const model = diff?.getModel()?.modified
    if (editable && model && model.getValue() !== after) model.setValue(after)
  }, [diff, editable, after])

  useEffect(() => markLines(diff?.getModel()?.modified, marks), [diff, path, before, fixedAfter, marks])

  useEffect(
    () => (diff && !comparing ? showNotes(diff, notes) : undefined),
    [diff, comparing, path, before, fixedAfter, notes],
  )

  useEffect(() => {
    if (!diff || !line) return
    diff.setPosition({ lineNumber: line, column: 1 })
    diff.revealLineInCenter(line)
  }, [diff, line, path])

  useEffect(() => {
    if (!diff || comparing || moves.length === 0) return
    for (const move of moves) {
      if (move === 'read') diff.accessibleDiffViewerNext()
      else diff.goToDiff(move)
    }
    moved(moves.length)
  }, [diff, comparing, moves])

  // Last, so that the effects above are cleaned up while the editor still exists.
  useEffect(() => {
    const created = editor.createDiffEditor(element.current!, {
      ...editorOptions,
      // Monaco places the bars of hidden lines as if there were none, and they would cover a line.
      padding: { top: 0, bottom: editorOptions.padding.bottom },
      ignoreTrimWhitespace: false,
      renderSideBySideInlineBreakpoint: 600,
      renderOverviewRuler: false,
      renderMarginRevertIcon: false,
      renderGutterMenu: false,
      // The left side always has one, and lines wrap alike only if both sides are as wide.
      glyphMargin: true,
      lineDecorationsWidth: 18,
    })
    const noteProgress = () => setComparing(created.getLineChanges() === null)
    created.onDidChangeModel(noteProgress)
    created.onDidUpdateDiff(noteProgress)
    setDiff(created)
    return () => created.dispose()
  }, [])

  return (
    <div className="code-surface" data-editable={editable || undefined}>
      <div ref={element} />
      {comparing && <p className="comparing small">Comparing…</p>}
    </div>
  )
}
