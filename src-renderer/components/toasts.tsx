import './toasts.css'
import { X } from 'lucide-react'
import { create } from 'zustand'
import type { Tone } from './labels.ts'

const SHOWN_MS = 6000

const useToasts = create<{ toasts: { text: string; tone: Tone }[] }>(() => ({ toasts: [] }))

const dismiss = (text: string) =>
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.text !== text) }))

/** A short message in the corner. An error stays until it is dismissed. */
export function toast(text: string, tone: Tone = 'good'): void {
  dismiss(text)
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.slice(-2), { text, tone }] }))
  if (tone !== 'bad') setTimeout(() => dismiss(text), SHOWN_MS)
}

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
