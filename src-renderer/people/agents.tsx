import { Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { SelectField, textIn } from '../components/fields.tsx'
import { Card } from '../components/page.tsx'
import { useRefusal, useSession } from '../shell/session.ts'
import { IdField } from './person-dialog.tsx'
import { RemoveDialog } from './remove-dialog.tsx'
import type { IssuedToken } from './tokens.tsx'

interface AgentsProps {
  agents: Actor[]
  people: Actor[]
  onIssued: (token: IssuedToken) => void
}

export function Agents({ agents, people, onIssued }: AgentsProps) {
  const myId = useSession((session) => session.me?.actor.id)
  const refusal = useRefusal('administer')
  const [adding, setAdding] = useState(false)
  const [removing, setRemoving] = useState<Actor | null>(null)
  const add = (
    <Button icon={Plus} refusal={refusal} onClick={() => setAdding(true)}>
      Add agent…
    </Button>
  )
  return (
    <Card
      title="Agents"
      description="An outside agent proposes changes and reads its own, and nothing else."
      actions={add}
    >
      {agents.length > 0 && (
        <table className="table roster">
          <thead>
            <tr>
              <th>Agent</th>
              <th>Owner</th>
              <th>
                <span className="offscreen">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {agents.map((agent) => (
              <tr key={agent.id}>
                <th scope="row">{agent.id}</th>
                <td>{people.find(({ id }) => id === agent.owner)?.name}</td>
                <td>
                  <Button
                    variant="quiet"
                    size="small"
                    icon={Trash2}
                    label={`Remove ${agent.id}`}
                    refusal={refusal}
                    onClick={() => setRemoving(agent)}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {adding && (
        <FormDialog
          title="Add an agent"
          description="It gets a token, for the command line, HTTP or MCP."
          submit="Add"
          onSubmit={(values) =>
            call('token.create', { for: textIn(values, 'id'), owner: textIn(values, 'owner') }).then(onIssued)
          }
          onClose={() => setAdding(false)}
        >
          <IdField />
          <SelectField
            label="Owner"
            name="owner"
            defaultValue={myId}
            hint="Counts as a requester of its changes."
          >
            {people.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </SelectField>
        </FormDialog>
      )}
      {removing && <RemoveDialog actor={removing} onClose={() => setRemoving(null)} />}
    </Card>
  )
}
