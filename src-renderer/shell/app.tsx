import './shell.css'
import { DatabaseZap } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import { useState } from 'react'
import { deferred } from '../components/deferred.tsx'
import { Empty, Loading } from '../components/states.tsx'
import { Toasts } from '../components/toasts.tsx'
import { TeamSignIn } from '../team/team-sign-in.tsx'
import { OutageBanner } from '../team/team-status.tsx'
import { Welcome } from '../welcome/welcome.tsx'
import { useCommand } from './commands.ts'
import { DropTarget } from './drop-target.tsx'
import { ErrorBoundary } from './error-boundary.tsx'
import { useGlobalCommands } from './global-commands.ts'
import { IncidentBanner } from './incident.tsx'
import { useNavigation } from './navigation.ts'
import { Palette } from './palette.tsx'
import { panes } from './panes.ts'
import { Rail } from './rail.tsx'
import { useIdentity, useProject, useServer, useSession } from './session.ts'
import { SignIn } from './sign-in.tsx'
import { TopBar } from './top-bar.tsx'
import { TrustPrompt } from './trust-prompt.tsx'

const Shortcuts = deferred(() => import('./shortcuts.tsx'), null)

function Workstation() {
  const project = useProject()
  const pane = useNavigation((navigation) => navigation.pane)
  const [overlay, setOverlay] = useState<'palette' | 'shortcuts' | null>(null)
  useGlobalCommands()
  useCommand('palette', () => setOverlay('palette'))
  useCommand('help', () => setOverlay('shortcuts'))

  const View = !project && pane === 'review' ? Welcome : panes[pane].View
  return (
    <div className="shell">
      <Rail />
      <div className="fill">
        <TopBar onSearch={() => setOverlay('palette')} />
        <IncidentBanner />
        <OutageBanner />
        <main className="fill">
          <ErrorBoundary key={`${pane} ${project?.path}`}>
            <View />
          </ErrorBoundary>
        </main>
      </div>
      {project?.trusted === null && <TrustPrompt key={project.path} project={project} />}
      {overlay === 'palette' && <Palette onClose={() => setOverlay(null)} />}
      {overlay === 'shortcuts' && <Shortcuts onClose={() => setOverlay(null)} />}
      <DropTarget />
    </div>
  )
}

function Screen() {
  const started = useSession((session) => session.started)
  const problem = useSession((session) => session.problem)
  const known = useSession((session) => session.me !== null)
  const server = useServer()
  // What one actor had open is not left open for the next.
  const identity = useIdentity()
  if (!started) return <Loading label="Opening…" />
  if (!problem || (known && server && server.state !== 'signed_out' && problem.code === 'unavailable'))
    return <Workstation key={identity} />
  if (server) return <TeamSignIn problem={problem.message} />
  if (problem.code === 'unauthenticated') return <SignIn />
  return (
    <main className="fill">
      <Empty icon={DatabaseZap} title="Countersign can’t read its store">
        {problem.message}
      </Empty>
    </main>
  )
}

export const App = () => (
  <Tooltip.Provider delayDuration={350} disableHoverableContent>
    <div className="fill">
      <Screen />
    </div>
    <Toasts />
  </Tooltip.Provider>
)
