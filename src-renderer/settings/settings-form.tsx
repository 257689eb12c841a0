import type { ReactNode } from 'react'
import { useAction } from '../bridge/use-action.ts'
import { readNow } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { textIn } from '../components/fields.tsx'
import { type FormDraft, KeptFields } from '../components/kept-fields.ts'
import { Card } from '../components/page.tsx'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { type Draft, useDraft } from '../shell/drafts.ts'

interface SettingsFormProps {
  title: string
  description?: string
  refusal: string | null
  /** Tells apart forms of one title, such as those of two projects. */
  subject?: string
  /** What the form holds outside its named fields. */
  drafts?: (Pick<Draft<unknown>, 'value' | 'saved'> & { set: (value: undefined) => void })[]
  /** More buttons, beside Save. */
  actions?: ReactNode
  onSave: (values: FormData) => Promise<unknown>
  children: ReactNode
}

export const notSaved = (title: string) => `Your edits under Settings, ${title}, are not saved.`

export function SettingsForm(props: SettingsFormProps) {
  const { title, subject = '', description, refusal, actions, onSave, children } = props
  const fields: FormDraft = useDraft(`settings ${title} ${subject}`, notSaved(title))
  const drafts = [fields, ...(props.drafts ?? [])]
  const save = useAction(async (values: FormData) => {
    await onSave(values)
    // The fields fall back on what is stored, so that is read first.
    await readNow()
    for (const draft of drafts) draft.saved()
    toast(`Saved: ${title}.`)
  })
  return (
    <Card title={title} description={description}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          save.run(new FormData(event.currentTarget))
        }}
      >
        <fieldset className="stack" disabled={refusal !== null}>
          <KeptFields value={fields}>{children}</KeptFields>
        </fieldset>
        {save.error && <Callout tone="bad">{save.error}</Callout>}
        <div className="row">
          <Button type="submit" variant="primary" busy={save.busy} refusal={refusal}>
            Save
          </Button>
          {actions}
          {drafts.some(({ value }) => value !== undefined) && (
            <>
              <output className="grow unsaved small">Not saved yet.</output>
              <Button onClick={() => drafts.forEach((draft) => draft.set(undefined))}>Discard</Button>
            </>
          )}
          {refusal && <span className="muted small">{refusal}</span>}
        </div>
      </form>
    </Card>
  )
}

/** A field that may be left empty. */
export const optionalText = (values: FormData, name: string): string | null =>
  textIn(values, name).trim() || null

export function optionalNumber(values: FormData, name: string): number | null {
  const text = optionalText(values, name)
  return text === null ? null : Number(text)
}
