import EditorWorker from 'monaco-editor/editor/editor.worker?worker'

let started: Worker | undefined

export function startDiffWorker(): void {
  started ??= new EditorWorker()
}

/** The one that was started ahead, or else a new one. */
export function takeDiffWorker(): Worker {
  const worker = started ?? new EditorWorker()
  started = undefined
  return worker
}
