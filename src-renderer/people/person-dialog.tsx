import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import { call } from '../bridge/call.ts'
import { withoutRefreshes } from '../bridge/use-query.ts'
import { FormDialog } from '../components/dialog.tsx'
import { SelectField, TextField, textIn } from '../components/fields.tsx'
import type { FormDraft } from '../components/kept-fields.ts'
import { roleNames } from '../components/labels.ts'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { useDraft } from '../shell/drafts.ts'
import { switchActor } from '../shell/identity.ts'
import { useSession } from '../shell/session.ts'
import { PassphraseFields, passphraseIn } from './passphrase.tsx'
import { abilities, personRoles, type PersonRole } from './roles.ts'

export const IdField = () => (
  <TextField
    label="Id"
    name="id"
    mono
    required
    spellCheck={false}
    pattern="[a-z0-9][a-z0-9._@\-]{0,63}"
    title="Lower-case letters, digits and . _ @ -"
    hint="Lower case. The audit log shows it."
  />
)

interface PersonDialogProps {
  /** Who is edited, or the role that a new person starts with. */
  subject: Actor | PersonRole
  /** Why their role can't change. */
  roleRefusal: string | null
  onClose: () => void
}

export function PersonDialog({ subject, roleRefusal, onClose }: PersonDialogProps) {
  const person = typeof subject === 'string' ? null : subject
  const [role, setRole] = useState(person ? (person.role as PersonRole) : (subject as PersonRole))
  const draft: FormDraft = useDraft(
    `person ${person?.id ?? ''}`,
    'What you typed about a person is not saved.',
  )
  const onDemoIdentity = useSession((session) => session.me?.identity === 'demo')
  // On a team's server, people sign in with tokens.
  const byToken = useSession((session) => session.me?.team)
  const retiresDemo = onDemoIdentity && role === 'admin' && !person?.demo

  async function save(values: FormData) {
    const passphrase = passphraseIn(values) || undefined
    const given = { name: textIn(values, 'name').trim() || undefined, role, passphrase }
    const saved = await withoutRefreshes(async () => {
      const actor = person
        ? // Only what was edited here, so that another Admin's edit of the rest stands.
          await call('actor.edit', {
            id: person.id,
            name: given.name === person.name ? undefined : given.name,
            role: role === person.role ? undefined : role,
            passphrase,
          })
        : await call('actor.add', { id: textIn(values, 'id'), ...given })
      if (retiresDemo && passphrase) await switchActor(actor.id, passphrase)
      return actor
    })
    toast(
      retiresDemo ? `${saved.name} is the Admin, and the demo actors are retired.` : `Saved ${saved.name}.`,
    )
  }

  return (
    <FormDialog
      title={person ? `Edit ${person.name}` : retiresDemo ? 'Set up a real admin' : 'Add a person'}
      submit={retiresDemo ? 'Retire the demo actors' : person ? 'Save' : 'Add'}
      draft={draft}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="fields">
        <TextField label="Name" name="name" required maxLength={200} defaultValue={person?.name} />
        {!person && <IdField />}
      </div>
      <SelectField
        label="Role"
        hint={roleRefusal ?? abilities[role]}
        disabled={roleRefusal !== null}
        value={role}
        onChange={(event) => setRole(event.target.value as PersonRole)}
      >
        {personRoles.map((option) => (
          <option key={option} value={option}>
            {roleNames[option]}
          </option>
        ))}
      </SelectField>
      {!person?.demo && !byToken && (
        <PassphraseFields label={person ? 'New passphrase' : 'Passphrase'} required={!person} />
      )}
      {retiresDemo && (
        <Callout tone="warn">
          The demo actors are retired, their approvals of open changes stop counting, and every token is
          revoked. Keep the passphrase safe: only another Admin can set a new one.
        </Callout>
      )}
    </FormDialog>
  )
}
