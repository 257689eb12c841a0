import './toasts.css'
import { X } from 'lucide-react'
import { create } from 'zustand'
import type { Tone } from './labels.ts'

const SHOWN_MS = 6000

interface Toast {
  text: string
  tone: Tone
  at: number
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }))

const dismissWhere = (gone: (toast: Toast) => boolean) =>
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => !gone(other)) }))

const dismiss = (text: string) => dismissWhere((other) => other.text === text)

/** A short message in the corner. An error waits, for someone who looked away, until they go on working. */
export function toast(text: string, tone: Tone = 'good'): void {
  const shown = { text, tone, at: Date.now() }
  dismiss(text)
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.slice(-2), shown] }))
  if (tone !== 'bad') setTimeout(() => dismissWhere((other) => other === shown), SHOWN_MS)
}

function dismissOld(event: Event) {
  const copying = event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey || event.altKey)
  if (copying || (event.target as Element).closest('.toasts') || useToasts.getState().toasts.length === 0)
    return
  dismissWhere(({ at }) => Date.now() - at > SHOWN_MS)
}
for (const type of ['keydown', 'pointerdown']) window.addEventListener(type, dismissOld, { capture: true })

export function Toasts() {
  const { toasts } = useToasts()
  return (
    <section className="toasts" aria-label="Messages" aria-live="polite">
      {toasts.map(({ text, tone }) => (
        <div key={text} className="toast" data-tone={tone}>
          <p className="grow prose">{text}</p>
          <button type="button" aria-label="Dismiss message" onClick={() => dismiss(text)}>
            <X />
          </button>
        </div>
      ))}
    </section>
  )
}
