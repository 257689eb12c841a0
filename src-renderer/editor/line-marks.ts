import { editor, Range } from 'monaco-editor/editor'
import { type LineMark, markNames } from '../../src-main/core/line-marks.ts'

/** Hovers are Markdown, and notes quote code and the names of tests. */
const asText = (text: string) => text.replaceAll(/[!-/:-@[-`{-~]/g, '\\$&')

function decorationOf(
  { line, state, notes }: LineMark,
  model: editor.ITextModel,
): editor.IModelDeltaDecoration {
  const hover = [{ value: `**${markNames[state]}**` }, ...notes.map((note) => ({ value: asText(note) }))]
  return {
    // The whole line has the hover, so that the keyboard can reach it too.
    range: new Range(line, 1, line, model.getLineMaxColumn(line)),
    options: {
      glyphMarginClassName: `line-mark is-${state}`,
      glyphMargin: { position: editor.GlyphMarginLane.Center },
      glyphMarginHoverMessage: hover,
      hoverMessage: hover,
    },
  }
}

/** Gives the way to take the marks off again. */
export function markLines(model: editor.ITextModel | null | undefined, marks: readonly LineMark[] = []) {
  if (!model || model.isDisposed()) return undefined
  const shown = marks.filter(({ line }) => line <= model.getLineCount())
  const ids = model.deltaDecorations(
    [],
    shown.map((mark) => decorationOf(mark, model)),
  )
  return () => {
    if (!model.isDisposed()) model.deltaDecorations(ids, [])
  }
}
