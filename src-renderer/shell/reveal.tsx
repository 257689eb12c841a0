import './reveal.css'
import { Eye, EyeOff } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../components/button.tsx'
import { useIdentity, useRefusal } from './session.ts'

interface Revealed<Value> {
  /** Only for the person who asked, and only while `subject` is the same. */
  value: Value | undefined
  toggle: () => Promise<void>
}

/** `read` is logged, so it is called once for each press and never by a refresh. */
export function useRevealed<Value>(subject: string, read: () => Promise<Value>): Revealed<Value> {
  const key = `${useIdentity()} ${subject}`
  const [shown, setShown] = useState<{ key: string; value: Value } | null>(null)
  if (shown && shown.key !== key) setShown(null)
  const value = shown?.key === key ? shown.value : undefined
  return { value, toggle: async () => setShown(value === undefined ? { key, value: await read() } : null) }
}

export function RevealButton({ value, toggle }: Revealed<unknown>) {
  const refusal = useRefusal('reveal')
  return (
    <Button size="small" icon={value === undefined ? Eye : EyeOff} refusal={refusal} onClick={toggle}>
      {value === undefined ? 'Reveal' : 'Mask again'}
    </Button>
  )
}

export const RevealBar = (revealed: Revealed<unknown>) => (
  <p className="reveal-bar row small">
    <span className="grow">
      {revealed.value === undefined
        ? 'Markers stand for secrets in this file. Revealing them is logged.'
        : 'This file’s secrets are shown.'}
    </span>
    <RevealButton {...revealed} />
  </p>
)
