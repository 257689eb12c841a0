import './fields.css'
import { type ComponentProps, type ReactNode, useId } from 'react'
import { useKept } from './kept-fields.ts'

interface Labelled {
  label: string
  hint?: ReactNode
}

function Field({ label, hint, control }: Labelled & { control: (props: { id: string }) => ReactNode }) {
  const id = useId()
  const described = hint ? { 'aria-describedby': `${id}-hint` } : {}
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, ...described })}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  )
}

export function TextField({
  label,
  hint,
  mono,
  ...rest
}: Labelled & { mono?: boolean } & ComponentProps<'input'>) {
  const kept = useKept(rest)
  return (
    <Field
      label={label}
      hint={hint}
      control={(own) => <input className={mono ? 'input mono' : 'input'} {...own} {...rest} {...kept} />}
    />
  )
}

/** Ctrl or Cmd with Enter submits its form. */
export function TextArea({ label, hint, ...rest }: Labelled & ComponentProps<'textarea'>) {
  const kept = useKept(rest)
  return (
    <Field
      label={label}
      hint={hint}
      control={(own) => (
        <textarea
          className="input"
          rows={3}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && (event.ctrlKey || event.metaKey))
              event.currentTarget.form?.requestSubmit()
          }}
          {...own}
          {...rest}
          {...kept}
        />
      )}
    />
  )
}

export function SelectField({ label, hint, ...rest }: Labelled & ComponentProps<'select'>) {
  const kept = useKept(rest)
  return (
    <Field
      label={label}
      hint={hint}
      control={(own) => <select className="input" {...own} {...rest} {...kept} />}
    />
  )
}

export const Checkbox = ({ label, hint, ...rest }: Labelled & ComponentProps<'input'>) => (
  <label className="checkbox">
    <input type="checkbox" {...rest} {...useKept({ ...rest, type: 'checkbox' })} />
    {label}
    {hint && <span className="muted small">{hint}</span>}
  </label>
)

interface SegmentedProps<Value> {
  label: string
  value: Value
  options: readonly { value: Value; label: string }[]
  onChange: (value: Value) => void
}

/** A few choices, all in view. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>) {
  const name = useId()
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  )
}

/** What was typed in a form's field, untrimmed. */
export function textIn(values: FormData, name: string): string {
  const value = values.get(name)
  return typeof value === 'string' ? value : ''
}
