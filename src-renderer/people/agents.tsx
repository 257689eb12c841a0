import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { SelectField, textIn } from '../components/fields.tsx'
import type { FormDraft } from '../components/kept-fields.ts'
import { Card } from '../components/page.tsx'
import { useDraft } from '../shell/drafts.ts'
import { useRefusal, useSession } from '../shell/session.ts'
import { IdField } from './person-dialog.tsx'
import { RemoveActor } from './remove-actor.tsx'
import { RosterTable } from './roster-table.tsx'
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
  const draft: FormDraft = useDraft('agent', 'The agent that you began to add is not saved.')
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
        <RosterTable columns={['Agent', 'Owner']}>
          {agents.map((agent) => (
            <tr key={agent.id}>
              <th scope="row">{agent.id}</th>
              <td>{people.find(({ id }) => id === agent.owner)?.name}</td>
              <td>
                <RemoveActor actor={agent} refusal={refusal} />
              </td>
            </tr>
          ))}
        </RosterTable>
      )}
      {adding && (
        <FormDialog
          title="Add an agent"
          description="It gets a token, for the command line, HTTP or MCP."
          submit="Add"
          draft={draft}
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
    </Card>
  )
}
