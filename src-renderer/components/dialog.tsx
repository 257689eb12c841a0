import './dialog.css'
import { Dialog as Radix } from 'radix-ui'
import { type KeyboardEvent, type ReactNode, useRef } from 'react'
import { useAction } from '../bridge/use-action.ts'
import { Button } from './button.tsx'
import { Callout } from './states.tsx'

interface DialogProps {
  title: string
  description?: ReactNode
  onClose: () => void
  wide?: boolean
  onKeyDown?: (event: KeyboardEvent) => void
  children?: ReactNode
}

/** Open for as long as it is rendered. */
export const Dialog = ({ title, description, onClose, wide, onKeyDown, children }: DialogProps) => (
  <Radix.Root open onOpenChange={onClose}>
    <Radix.Portal>
      <Radix.Overlay className="overlay" />
      <Radix.Content
        className="dialog stack"
        data-wide={wide}
        onKeyDown={onKeyDown}
        {...(!description && { 'aria-describedby': undefined })}
      >
        <header className="stack tight">
          <Radix.Title className="prose">{title}</Radix.Title>
          {description && <Radix.Description className="muted prose">{description}</Radix.Description>}
        </header>
        {children}
      </Radix.Content>
    </Radix.Portal>
  </Radix.Root>
)

interface FormDialogProps extends DialogProps {
  submit: string
  cancel?: string
  danger?: boolean
  /** Why it can't be submitted yet. */
  refusal?: string | null
  /** The dialog closes once this is done, and shows the reason if it throws. */
  onSubmit: (values: FormData) => unknown
}

/** With no fields, the focus starts on Cancel. Ctrl/Cmd+Enter submits, unless it is dangerous. */
export function FormDialog(props: FormDialogProps) {
  const { submit, cancel = 'Cancel', danger, refusal, onSubmit, children, ...dialog } = props
  const action = useAction(async (values: FormData) => {
    await onSubmit(values)
    dialog.onClose()
  })
  const form = useRef<HTMLFormElement>(null)
  function confirmByKey(event: KeyboardEvent) {
    const pressed = event.key === 'Enter' && (event.ctrlKey || event.metaKey)
    // A text area submits by itself.
    if (!pressed || event.target instanceof HTMLTextAreaElement) return
    event.preventDefault()
    // A held key, which opened this, must not also confirm it.
    if (!danger && !event.repeat && !action.busy) form.current?.requestSubmit()
  }
  return (
    <Dialog {...dialog} onKeyDown={confirmByKey}>
      <form
        className="stack"
        ref={form}
        onSubmit={(event) => {
          event.preventDefault()
          event.stopPropagation()
          if (!refusal) action.run(new FormData(event.currentTarget))
        }}
      >
        {children}
        {action.error && <Callout tone="bad">{action.error}</Callout>}
        <footer className="row">
          <Button onClick={dialog.onClose}>{cancel}</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={action.busy} refusal={refusal}>
            {submit}
          </Button>
        </footer>
      </form>
    </Dialog>
  )
}
