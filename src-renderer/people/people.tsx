import { Pencil, Plus } from 'lucide-react'
import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { roleNames } from '../components/labels.ts'
import { Card } from '../components/page.tsx'
import { Callout } from '../components/states.tsx'
import { useRefusal, useSession } from '../shell/session.ts'
import { PersonDialog } from './person-dialog.tsx'
import { RemoveActor } from './remove-actor.tsx'
import type { PersonRole } from './roles.ts'
import { RosterTable } from './roster-table.tsx'

export function People({ people }: { people: Actor[] }) {
  const me = useSession((session) => session.me)
  const refusal = useRefusal('administer')
  const [editing, setEditing] = useState<Actor | PersonRole | null>(null)
  const admins = people.filter(({ role }) => role === 'admin')
  const lastAdmin = ({ id, name }: Actor) =>
    admins.length === 1 && admins[0]?.id === id
      ? `${name} is the last Admin. Make someone else an Admin first.`
      : null

  const setUp = (
    <Button size="small" variant="primary" refusal={refusal} onClick={() => setEditing('admin')}>
      Set up a real admin…
    </Button>
  )
  const add = (
    <Button icon={Plus} refusal={refusal} onClick={() => setEditing('developer')}>
      Add person…
    </Button>
  )
  return (
    <>
      {me?.identity === 'demo' && (
        <Callout tone="warn" action={setUp}>
          <strong>This is demo identity.</strong> Anyone can act as any demo actor, so an approval proves
          nothing about who gave it. A real admin replaces them, and then adds the others.
        </Callout>
      )}
      <Card title="People" description="Acting as a real person takes their passphrase." actions={add}>
        <RosterTable columns={['Name', 'Id', 'Role']}>
          {people.map((person) => (
            <tr key={person.id}>
              <th scope="row">
                {person.name} {person.id === me?.actor.id && <Badge label="You" tone="accent" />}
              </th>
              <td className="mono">{person.id}</td>
              <td>{roleNames[person.role]}</td>
              <td>
                <Button
                  variant="quiet"
                  size="small"
                  icon={Pencil}
                  label={`Edit ${person.name}`}
                  refusal={refusal}
                  onClick={() => setEditing(person)}
                />
                <RemoveActor actor={person} refusal={refusal ?? lastAdmin(person)} />
              </td>
            </tr>
          ))}
        </RosterTable>
      </Card>
      {editing && (
        <PersonDialog
          subject={editing}
          roleRefusal={typeof editing === 'string' ? null : lastAdmin(editing)}
          onClose={() => setEditing(null)}
        />
      )}
    </>
  )
}
