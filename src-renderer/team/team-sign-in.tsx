import './team.css'
import { useState } from 'react'
import { Button } from '../components/button.tsx'
import { Callout } from '../components/states.tsx'
import { disconnect } from '../shell/identity.ts'
import { Logo } from '../shell/logo.tsx'
import { useSession } from '../shell/session.ts'
import { ConnectForm } from './connect-form.tsx'

/** In place of the workstation while the team's server has not said who is at it. */
export function TeamSignIn({ problem }: { problem: string }) {
  const [elsewhere, setElsewhere] = useState(false)
  // An outage says nothing about the token, so none is asked for.
  const waiting = useSession((session) => session.problem?.code === 'unavailable') && !elsewhere
  return (
    <main className="scroll">
      <div className="team-sign-in stack">
        <Logo size={44} />
        <h1>{waiting ? 'Waiting for your team’s server' : 'Connect to your team'}</h1>
        <Callout tone="warn">{problem}</Callout>
        {waiting ? (
          <div className="row">
            <p className="muted grow">Countersign keeps trying, and opens as soon as it answers.</p>
            <Button onClick={() => setElsewhere(true)}>Use another server…</Button>
          </div>
        ) : (
          <ConnectForm submit="Connect" />
        )}
        <div className="row">
          <p className="muted grow">Or work alone, with this computer’s own policy and log.</p>
          <Button onClick={disconnect}>Disconnect</Button>
        </div>
      </div>
    </main>
  )
}
