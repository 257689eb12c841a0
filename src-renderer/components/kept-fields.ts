import { type ChangeEvent, createContext, use } from 'react'
import type { Draft } from '../shell/drafts.ts'

/** The fields of a form that differ from their defaults, by name. */
export type FormDraft = Draft<Record<string, string | boolean>>

/** Within it, each named field keeps what is typed in the draft. A passphrase is never kept. */
export const KeptFields = createContext<FormDraft | undefined>(undefined)

interface Uncontrolled {
  name?: string
  type?: string
  defaultValue?: unknown
  defaultChecked?: boolean
}

/** The props that tie a field to its form's draft, if there is one. */
export function useKept({ name, type, defaultValue = '', defaultChecked = false }: Uncontrolled) {
  const draft = use(KeptFields)
  if (!draft || !name || type === 'password') return {}
  const isBox = type === 'checkbox'
  const saved = isBox ? defaultChecked : String(defaultValue)
  const onChange = ({ target }: ChangeEvent<{ value: string; checked?: boolean }>) => {
    const typed = isBox ? Boolean(target.checked) : target.value
    const { [name]: _before, ...others } = draft.read() ?? {}
    const fields = typed === saved ? others : { ...others, [name]: typed }
    draft.set(Object.keys(fields).length > 0 ? fields : undefined)
  }
  const shown = draft.value?.[name] ?? saved
  return typeof shown === 'boolean'
    ? { checked: shown, defaultChecked: undefined, onChange }
    : { value: shown, defaultValue: undefined, onChange }
}
