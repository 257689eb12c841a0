import './team.css'
import { Server } from 'lucide-react'
import type { LinkState } from '../../src-main/team/link.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import type { Label } from '../components/labels.ts'
import { Callout } from '../components/states.tsx'
import { showSettings } from '../shell/navigation.ts'
import { useServer } from '../shell/session.ts'

export const stateLabels: Record<LinkState, Label> = {
  connected: { label: 'Connected', tone: 'good' },
  unreachable: { label: 'Unreachable', tone: 'bad' },
  signed_out: { label: 'Needs a token', tone: 'warn' },
}

export function TeamStatus() {
  const server = useServer()
  if (!server) return null
  const { host } = new URL(server.url)
  const state = stateLabels[server.state]
  return (
    <button
      type="button"
      className="bar-button"
      aria-label={`Team: ${host} ${state.label}`}
      onClick={() => showSettings('team')}
    >
      <Server className="muted" />
      <span className="clip">{host}</span> <Badge {...state} />
    </button>
  )
}

export function OutageBanner() {
  const server = useServer()
  if (server?.state !== 'unreachable') return null
  const action = (
    <Button size="small" onClick={() => showSettings('team')}>
      Team settings
    </Button>
  )
  return (
    <section className="outage-banner" aria-label="Connection">
      <Callout tone="bad" action={action}>
        {server.problem} Approving and applying must wait until it is back. Countersign keeps trying.
      </Callout>
    </section>
  )
}
