import type { ReactNode } from 'react'
import { useAction } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { textIn } from '../components/fields.tsx'
import { Card } from '../components/page.tsx'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'

interface SettingsFormProps {
  title: string
  description?: string
  refusal: string | null
  /** More buttons, beside Save. */
  actions?: ReactNode
  onSave: (values: FormData) => Promise<unknown>
  children: ReactNode
}

export function SettingsForm({ title, description, refusal, actions, onSave, children }: SettingsFormProps) {
  const save = useAction((values: FormData) => onSave(values).then(() => toast(`Saved: ${title}.`)))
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
          {children}
        </fieldset>
        {save.error && <Callout tone="bad">{save.error}</Callout>}
        <div className="row">
          <Button type="submit" variant="primary" busy={save.busy} refusal={refusal}>
            Save
          </Button>
          {actions}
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
