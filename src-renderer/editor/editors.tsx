import { useState } from 'react'
import { deferred } from '../components/deferred.tsx'
import { useCommand } from '../shell/commands.ts'
import type { DiffEditorProps, Move } from './diff-editor.tsx'
import { startDiffWorker } from './diff-worker.ts'

// Monaco is most of the page's code, so it is loaded only once an editor is wanted.
export const FileEditor = deferred(() => import('./file-editor.tsx'))

const LoadedDiffEditor = deferred(() => {
  // Monaco would ask for each only after it has loaded, and then wait for it.
  startDiffWorker()
  void document.fonts.load('12px "Plex Mono"')
  return import('./diff-editor.tsx')
})

export const preloadDiffEditor = LoadedDiffEditor.preload

/** Takes the diff's keys from the start, and holds them until Monaco has loaded and compared. */
export function DiffEditor(props: DiffEditorProps) {
  const { path, before, after, onEdit } = props
  // Monaco would compare a new or a deleted file with one blank line.
  const compares = Boolean(onEdit || (before && after))
  const shown = onEdit ? path : `${path}\0${before}\0${after}`
  const [held, setHeld] = useState({ shown, moves: [] as Move[] })
  if (held.shown !== shown) setHeld({ shown, moves: [] })
  const hold = (move: Move) => () => setHeld((now) => ({ ...now, moves: [...now.moves, move] }))
  useCommand('nextHunk', hold('next'), compares)
  useCommand('previousHunk', hold('previous'), compares)
  useCommand('accessibleDiff', hold('read'), compares)

  if (compares) {
    const onMoved = (count: number) => setHeld((now) => ({ ...now, moves: now.moves.slice(count) }))
    return <LoadedDiffEditor {...props} moves={held.moves} onMoved={onMoved} />
  }
  const whole = after ? 'added' : 'deleted'
  return <FileEditor path={path} text={after || before} whole={whole} line={props.line} marks={props.marks} />
}
