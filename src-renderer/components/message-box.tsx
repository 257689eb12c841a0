import { SendHorizontal } from 'lucide-react'
import { useState } from 'react'
import { useAction } from '../bridge/use-action.ts'
import { Button } from './button.tsx'
import { Callout } from './states.tsx'

interface MessageBoxProps {
  label: string
  refusal?: string | null
  onSend: (text: string) => unknown
}

/** One line to send. What was typed stays if sending fails. */
export function MessageBox({ label, refusal, onSend }: MessageBoxProps) {
  const [text, setText] = useState('')
  const send = useAction(async () => {
    await onSend(text.trim())
    setText('')
  })
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault()
        if (text.trim()) send.run()
      }}
    >
      <div className="row">
        <input
          className="input grow"
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" icon={SendHorizontal} label="Send" busy={send.busy} refusal={refusal} />
      </div>
      {send.error && <Callout tone="bad">{send.error}</Callout>}
    </form>
  )
}
