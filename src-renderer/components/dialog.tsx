import './dialog.css'
import { Dialog as Radix } from 'radix-ui'
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react'
import { useAction } from '../bridge/use-action.ts'
import { runCommand } from '../shell/commands.ts'
import { Button } from './button.tsx'
import { type FormDraft, KeptFields } from './kept-fields.ts'
import { Callout } from './states.tsx'

interface DialogProps {
  title: string
  description?: ReactNode
  onClose: () => void
  wide?: boolean
  onKeyDown?: (event: KeyboardEvent) => void
  children?: ReactNode
}

const DOUBLE_PRESS_MS = 500

/** Gives the focus back to where it was, or to the pane's list if that place is gone. */
function returnFocus(opener: Element | null) {
  if (document.activeElement !== document.body) return
  if (opener instanceof HTMLElement && opener.isConnected && opener !== document.body) opener.focus()
  else void runCommand('up')
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, wide, onKeyDown, children }: DialogProps) {
  const [opened] = useState(() => ({ at: performance.now(), from: document.activeElement }))
  const typedIn = useRef(false)
  // Enter in a field submits its form, and may be the second of the presses that opened this.
  function ignoreSecondEnter(event: KeyboardEvent) {
    const second = event.repeat || event.timeStamp < opened.at + DOUBLE_PRESS_MS
    if (event.key === 'Enter' && event.target instanceof HTMLInputElement && second && !typedIn.current)
      event.preventDefault()
  }
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className="dialog stack"
          data-wide={wide}
          onKeyDown={onKeyDown}
          onKeyDownCapture={ignoreSecondEnter}
          onInput={() => (typedIn.current = true)}
          // The second half of the double click that opened it does not close it.
          onPointerDownOutside={(event) =>
            event.detail.originalEvent.timeStamp < opened.at + DOUBLE_PRESS_MS && event.preventDefault()
          }
          onCloseAutoFocus={() => returnFocus(opened.from)}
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
}

interface FormDialogProps extends DialogProps {
  submit: string
  cancel?: string
  danger?: boolean
  /** Why it can't be submitted yet. */
  refusal?: string | null
  /** What has happened, since it opened, to the thing that it asks about. It can then only be closed. */
  overtaken?: string | null
  /** Keeps its named fields when it closes, until they are submitted or discarded. */
  draft?: FormDraft
  /** The dialog closes once this is done, and shows the reason if it throws. */
  onSubmit: (values: FormData) => unknown
}

/** With no fields, the focus starts on Cancel. Ctrl/Cmd+Enter submits, unless it is dangerous. */
export function FormDialog(props: FormDialogProps) {
  const {
    submit,
    cancel = 'Cancel',
    danger,
    refusal: notYet,
    overtaken,
    draft,
    onSubmit,
    children,
    ...dialog
  } = props
  const action = useAction(async (values: FormData) => {
    await onSubmit(values)
    draft?.saved()
    dialog.onClose()
  })
  // While it is being submitted, the news may be of its own doing.
  const news = action.busy ? null : overtaken
  const refusal = news ?? notYet
  const form = useRef<HTMLFormElement>(null)
  function confirmByKey(event: KeyboardEvent) {
    const pressed = event.key === 'Enter' && (event.ctrlKey || event.metaKey)
    // A text area submits by itself.
    if (!pressed || event.target instanceof HTMLTextAreaElement) return
    event.preventDefault()
    if (!danger) form.current?.requestSubmit()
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
        <KeptFields value={draft}>{children}</KeptFields>
        {news && <Callout tone="warn">{news}</Callout>}
        {action.error && <Callout tone="bad">{action.error}</Callout>}
        <footer className="row">
          {draft?.value && (
            <>
              <Button variant="quiet" onClick={() => draft.set(undefined)}>
                Clear the text
              </Button>
              <span className="grow" />
            </>
          )}
          <Button onClick={dialog.onClose}>{cancel}</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={action.busy} refusal={refusal}>
            {submit}
          </Button>
        </footer>
      </form>
    </Dialog>
  )
}
