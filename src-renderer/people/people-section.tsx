import './people.css'
import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Fact, Facts } from '../components/facts.tsx'
import { roleNames } from '../components/labels.ts'
import { Card } from '../components/page.tsx'
import { Callout, Loaded } from '../components/states.tsx'
import { useRefusal } from '../shell/session.ts'
import { Agents } from './agents.tsx'
import { People } from './people.tsx'
import { abilities, personRoles } from './roles.ts'
import { IssuedDialog, type IssuedToken, Tokens } from './tokens.tsx'

function Roster({ actors }: { actors: Actor[] }) {
  const refusal = useRefusal('administer')
  const [issued, setIssued] = useState<IssuedToken | null>(null)
  const people = actors.filter(({ role }) => role !== 'agent')
  const agents = actors.filter(({ role }) => role === 'agent')
  return (
    <>
      {refusal && (
        <Callout tone="neutral">
          <strong>Read only.</strong> {refusal}
        </Callout>
      )}
      <People people={people} />
      <Agents agents={agents} people={people} onIssued={setIssued} />
      <Tokens actors={[...agents, ...people]} onIssued={setIssued} />
      <Card title="Roles">
        <Facts>
          {personRoles.map((role) => (
            <Fact key={role} label={roleNames[role]}>
              {abilities[role]}
            </Fact>
          ))}
        </Facts>
      </Card>
      {issued && <IssuedDialog issued={issued} onClose={() => setIssued(null)} />}
    </>
  )
}

export default function PeopleSection() {
  const actors = useQuery('actor.list', {})
  return <Loaded query={actors}>{(loaded) => <Roster actors={loaded} />}</Loaded>
}
