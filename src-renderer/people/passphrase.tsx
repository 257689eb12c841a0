import { call } from '../bridge/call.ts'
import { FormDialog } from '../components/dialog.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { toast } from '../components/toasts.tsx'

export function PassphraseFields({ label, required }: { label: string; required: boolean }) {
  const field = { type: 'password', required, minLength: 8 }
  return (
    <div className="fields">
      <TextField
        label={label}
        name="passphrase"
        hint={required ? 'At least 8 characters.' : 'Leave it empty to keep the old one.'}
        {...field}
      />
      <TextField label="Repeat it" name="repeated" {...field} />
    </div>
  )
}

export function passphraseIn(values: FormData): string {
  const passphrase = textIn(values, 'passphrase')
  if (passphrase !== textIn(values, 'repeated'))
    throw new Error('The two passphrases differ. Type them again.')
  return passphrase
}

async function change(values: FormData) {
  await call('actor.changePassphrase', {
    current: textIn(values, 'current'),
    passphrase: passphraseIn(values),
  })
  toast('Your passphrase is changed.')
}

export const PassphraseDialog = ({ onClose }: { onClose: () => void }) => (
  <FormDialog title="Change your passphrase" submit="Change" onSubmit={change} onClose={onClose}>
    <TextField label="Current passphrase" name="current" type="password" required />
    <PassphraseFields label="New passphrase" required />
  </FormDialog>
)
