// The key that goes ahead must not land on something that came onto the screen too late to be read.
import { useLayoutEffect, useRef } from 'react'
import { toast } from '../components/toasts.tsx'

const READ_MS = 800

/** When what that key acts on last changed without the user's choosing. null once they do anything else. */
let movedAt: number | null = null
let loading = 0

/** Call it when the screen moves on by itself to something that the key would act on. */
export function noteMoved(): void {
  movedAt = performance.now()
}

/** Notes each change of `subject` while the component is shown. */
export function useMovesWith(subject: string): void {
  const shown = useRef(subject)
  useLayoutEffect(() => {
    if (shown.current !== subject) noteMoved()
    shown.current = subject
  }, [subject])
}

/** The time to read starts only once this is false. */
export function useStillLoading(isLoading: boolean): void {
  useLayoutEffect(() => {
    if (!isLoading) return
    loading++
    return () => {
      loading--
      if (movedAt !== null) noteMoved()
    }
  }, [isLoading])
}

/** Takes a press of the key, made at `at`, and says whether it counts. */
export function takePress(at: number): boolean {
  const tooSoon = movedAt !== null && (loading > 0 || at < movedAt + READ_MS)
  noteMoved()
  if (tooSoon)
    toast('That press came as the screen changed, so it was not taken. Press again to go ahead.', 'warn')
  return !tooSoon
}

const MODIFIERS = ['Control', 'Meta', 'Shift', 'Alt']
const chose = () => (movedAt = null)

function onKeyDown(event: KeyboardEvent) {
  if (MODIFIERS.includes(event.key)) return
  const goesAhead = event.key === 'Enter' && (event.ctrlKey || event.metaKey)
  // In an editor, it adds a line.
  if (!goesAhead || (event.target as Element).closest('[data-editable]')) return void chose()
  if (!event.repeat && takePress(event.timeStamp)) return
  event.preventDefault()
  event.stopImmediatePropagation()
}

window.addEventListener('keydown', onKeyDown, { capture: true })
for (const type of ['pointerdown', 'input']) window.addEventListener(type, chose, { capture: true })
