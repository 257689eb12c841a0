import { X } from 'lucide-react'
import { useId } from 'react'
import { Button } from '../components/button.tsx'
import { TextField } from '../components/fields.tsx'
import { useRemembered } from '../shell/remembered.ts'

interface PathPickerProps {
  label: string
  hint: string
  /** The paths that may be picked. */
  paths: readonly string[]
  /** As they are shown. */
  picked: string[]
  onPick: (path: string) => void
  onRemove: (index: number) => void
}

export function PathPicker({ label, hint, paths, picked, onPick, onRemove }: PathPickerProps) {
  const list = useId()
  const [text, setText] = useRemembered(label, '')
  const matches = paths
    .values()
    .filter((path) => path.toLowerCase().includes(text.toLowerCase()))
    .take(30)
    .toArray()
  function pick(path: string | undefined) {
    if (!path) return
    onPick(path)
    setText('')
  }
  return (
    <div className="stack tight">
      <TextField
        label={label}
        hint={hint}
        mono
        list={list}
        placeholder="Type part of a path, then Enter"
        value={text}
        onChange={({ target: { value } }) =>
          paths.includes(value) && matches.filter((path) => path.startsWith(value)).length <= 1
            ? pick(value)
            : setText(value)
        }
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return
          event.preventDefault()
          if (text) pick(paths.includes(text) ? text : matches[0])
        }}
      />
      <datalist id={list}>
        {matches.map((path) => (
          <option key={path}>{path}</option>
        ))}
      </datalist>
      {picked.length > 0 && (
        <ul className="row wrap">
          {picked.map((name, index) => (
            <li key={name} className="chip">
              <code>{name}</code>
              <Button
                variant="quiet"
                size="small"
                icon={X}
                label={`Remove ${name}`}
                onClick={() => onRemove(index)}
              />
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
