import { SendHorizontal } from 'lucide-react'
import type { Ref } from 'react'
import { useAction } from '../bridge/use-action.ts'
import type { Draft } from '../shell/drafts.ts'
import { Button } from './button.tsx'
import { Callout } from './states.tsx'

interface MessageBoxProps {
  ref?: Ref<HTMLInputElement>
  label: string
  draft: Draft<string>
  refusal?: string | null
  /** Takes the text out of the draft once it has arrived, as `sent` does. */
  onSend: (text: string) => unknown
}

/** Drops what the draft held when it was sent, and keeps what has been typed since. */
export function sent({ value = '', read, set }: Draft<string>): void {
  const now = read() ?? ''
  if (now.startsWith(value)) set(now.slice(value.length).trimStart() || undefined)
}

/** One line to send. */
export function MessageBox({ ref, label, draft, refusal, onSend }: MessageBoxProps) {
  const text = draft.value ?? ''
  const send = useAction(async () => onSend(text.trim()))
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault()
        if (text.trim() && !refusal) send.run()
      }}
    >
      <div className="row">
        <input
          ref={ref}
          className="input grow"
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => draft.set(event.target.value || undefined)}
        />
        <Button type="submit" icon={SendHorizontal} label="Send" busy={send.busy} refusal={refusal} />
      </div>
      {send.error && <Callout tone="bad">{send.error}</Callout>}
    </form>
  )
}
