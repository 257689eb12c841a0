import type { KeyPlace } from '../../src-main/secrets/keys.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Fact, Facts } from '../components/facts.tsx'
import { roleNames } from '../components/labels.ts'
import { Card } from '../components/page.tsx'
import { disconnect } from '../shell/identity.ts'
import { useServer, useSession } from '../shell/session.ts'
import { ConnectForm } from './connect-form.tsx'
import { stateLabels } from './team-status.tsx'

const places: Record<KeyPlace, string> = {
  keychain: 'In the system keychain',
  memory: 'In memory, until you quit',
  environment: 'COUNTERSIGN_TOKEN is used at each start',
}

const division =
  'Changes, approvals, the policy, incident mode and the audit log are the team’s. Folders, runs, checks and your model stay on this computer.'

export function TeamSection() {
  const server = useServer()
  const actor = useSession((session) => session.me?.actor)
  if (!server) {
    return (
      <Card title="Connect to a server" description={`Once connected: ${division}`}>
        <ConnectForm submit="Connect" />
      </Card>
    )
  }
  return (
    <>
      <Card title="Server" description={division} actions={<Button onClick={disconnect}>Disconnect</Button>}>
        <Facts>
          <Fact label="Address">
            <code>{server.url}</code>
          </Fact>
          <Fact label="State">
            <Badge {...stateLabels[server.state]} />
          </Fact>
          {actor && <Fact label="You are">{`${actor.name} (${roleNames[actor.role]})`}</Fact>}
          {server.tokenPlace && <Fact label="Token">{places[server.tokenPlace]}</Fact>}
        </Facts>
      </Card>
      <Card title="Another token or server" description="Who you are is decided by the token alone.">
        <ConnectForm submit="Connect again" />
      </Card>
    </>
  )
}
