import { Check, ChevronDown, KeyRound, Lock, LogOut, Users } from 'lucide-react'
import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { roleNames } from '../components/labels.ts'
import { Menu, MenuItem, MenuLine, MenuNote } from '../components/menu.tsx'
import { PassphraseDialog } from '../people/passphrase.tsx'
import { useCommand } from './commands.ts'
import { leave, switchActor } from './identity.ts'
import { showSettings } from './navigation.ts'
import { useSession } from './session.ts'

const abilities: Record<Actor['role'], string> = {
  viewer: 'reads and exports',
  developer: 'runs, approves and applies',
  lead: 'also rejects and edits policy',
  admin: 'also manages people and models',
  agent: 'only proposes',
}

function People({ current, onChoose }: { current: string; onChoose: (actor: Actor) => unknown }) {
  const actors = useQuery('actor.list', {})
  return actors.data
    ?.filter((actor) => actor.role !== 'agent')
    .map((actor) => (
      <MenuItem
        key={actor.id}
        icon={actor.id === current ? Check : undefined}
        detail={`${roleNames[actor.role]}: ${abilities[actor.role]}`}
        onSelect={() => actor.id !== current && onChoose(actor)}
      >
        {actor.name}
      </MenuItem>
    ))
}

export function ActorSwitcher() {
  const me = useSession((session) => session.me)
  const [asked, setAsked] = useState<Actor | null>(null)
  const [changingPassphrase, setChangingPassphrase] = useState(false)
  const real = me?.actor.demo === false
  // A team's server knows no passphrase to unlock with.
  const locks = real && !me.actor.server
  useCommand('lock', () => leave('lock'), locks)
  useCommand('signOut', () => leave('signOut'), real)
  if (!me) return null
  const { actor, identity } = me
  const role = roleNames[actor.role]
  const trigger = (
    <button type="button" className="bar-button" aria-label={`Actor: ${actor.name}`}>
      <span className="avatar" data-initial={Array.from(actor.id)[0]} />
      <span className="clip">{actor.name}</span>

      <ChevronDown className="muted" />
    </button>
  )
  return (
    <>
      {identity === 'demo' ? (
        <Badge label="Demo identity" tone="warn" />
      ) : (
        <Badge label={role} tone="neutral" />
      )}
      <Menu trigger={trigger}>
        {identity === 'demo' && !actor.server && (
          <MenuNote>Anyone may switch between demo actors, and the audit log says so.</MenuNote>
        )}
        {actor.server ? (
          <MenuNote>
            On a team’s server you are your token’s owner. Settings → Team takes another token.
          </MenuNote>
        ) : (
          <People
            current={actor.id}
            onChoose={(other) => (other.demo ? switchActor(other.id) : setAsked(other))}
          />
        )}
        <MenuLine />
        <MenuItem icon={Users} onSelect={() => showSettings('people')}>
          People and tokens
        </MenuItem>
        {locks && (
          <>
            <MenuItem icon={KeyRound} onSelect={() => setChangingPassphrase(true)}>
              Change your passphrase…
            </MenuItem>
            <MenuItem icon={Lock} detail="Runs go on, and your drafts wait" onSelect={() => leave('lock')}>
              Lock the window
            </MenuItem>
          </>
        )}
        {real && (
          <MenuItem
            icon={LogOut}
            detail={actor.server && 'This computer forgets your token'}
            onSelect={() => leave('signOut')}
          >
            Sign out
          </MenuItem>
        )}
      </Menu>
      {changingPassphrase && <PassphraseDialog onClose={() => setChangingPassphrase(false)} />}
      {asked && (
        <FormDialog
          title={`Switch to ${asked.name}`}
          submit="Switch"
          onSubmit={(values) => switchActor(asked.id, textIn(values, 'passphrase'))}
          onClose={() => setAsked(null)}
        >
          <TextField label="Passphrase" name="passphrase" type="password" required />
        </FormDialog>
      )}
    </>
  )
}
