import './team.css'
import { Button } from '../components/button.tsx'
import { Callout } from '../components/states.tsx'
import { disconnect } from '../shell/identity.ts'
import { Logo } from '../shell/logo.tsx'
import { ConnectForm } from './connect-form.tsx'

/** In place of the workstation while the team's server has not said who is at it. */
export const TeamSignIn = ({ problem }: { problem: string }) => (
  <main className="scroll">
    <div className="team-sign-in stack">
      <Logo size={44} />
      <h1>Connect to your team</h1>
      <Callout tone="warn">{problem}</Callout>
      <ConnectForm submit="Connect" />
      <div className="row">
        <p className="muted grow">Or work alone, with this computer’s own policy and log.</p>
        <Button onClick={disconnect}>Disconnect</Button>
      </div>
    </div>
  </main>
)
