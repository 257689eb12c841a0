import type { editor } from 'monaco-editor/editor'
import type { BehaviourNote } from '../../src-main/core/behaviour-notes.ts'
import { CONTEXT_LINES } from './monaco.ts'

function elementFor({ differs, lines }: BehaviourNote): HTMLElement {
  const element = document.createElement('div')
  element.className = 'behaviour-note'
  element.dataset.tone = differs ? 'warn' : 'neutral'
  for (const line of lines)
    element.append(Object.assign(document.createElement('p'), { textContent: line, title: line }))
  return element
}

/** Above the function or, where its head may be folded away, above its first changed line. */
function lineFor({ line }: BehaviourNote, changes: editor.ILineChange[]): number {
  const first = changes.find(
    (each) => Math.max(each.modifiedStartLineNumber, each.modifiedEndLineNumber) >= line,
  )
  return first && first.modifiedStartLineNumber - line >= CONTEXT_LINES ? first.modifiedStartLineNumber : line
}

/** Gives the way to take the notes off again. */
export function showNotes(diff: editor.IStandaloneDiffEditor, notes: readonly BehaviourNote[] = []) {
  const view = diff.getModifiedEditor()
  const changes = diff.getLineChanges() ?? []
  let ids: string[] = []
  view.changeViewZones((zones) => {
    ids = notes.map((note) =>
      zones.addZone({
        afterLineNumber: lineFor(note, changes) - 1,
        heightInLines: note.lines.length,
        domNode: elementFor(note),
      }),
    )
  })
  return () => view.changeViewZones((zones) => ids.forEach((id) => zones.removeZone(id)))
}
