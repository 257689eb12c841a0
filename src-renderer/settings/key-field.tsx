import type { KeyPlace } from '../../src-main/secrets/keys.ts'
import { Button } from '../components/button.tsx'
import { TextField } from '../components/fields.tsx'

const places: Record<KeyPlace, string> = {
  keychain: 'A key is stored in the system keychain. It is never shown again.',
  memory: 'A key is held in memory until you quit, because this system has no keychain.',
  environment: 'A key comes from the environment, and wins over one typed here.',
}

interface KeyFieldProps {
  label: string
  /** Where the current key is kept, if there is one. */
  place: KeyPlace | null
  keychain: boolean
  variable: string
  value: string
  onChange: (key: string) => void
  onRemove: () => Promise<unknown>
}

export function KeyField({ label, place, keychain, variable, value, onChange, onRemove }: KeyFieldProps) {
  const future = keychain
    ? 'It will be stored in the system keychain.'
    : `This system has no keychain, so it will be held in memory until you quit. To keep it, set ${variable}.`
  return (
    <div className="with-button">
      <TextField
        label={label}
        type="password"
        autoComplete="off"
        mono
        placeholder={place ? '••••••••••••' : ''}
        hint={place ? places[place] : future}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      {place && place !== 'environment' && <Button onClick={onRemove}>Remove the key</Button>}
    </div>
  )
}
