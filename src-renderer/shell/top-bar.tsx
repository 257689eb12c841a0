import { Search } from 'lucide-react'
import { Button } from '../components/button.tsx'
import { TeamStatus } from '../team/team-status.tsx'
import { ActorSwitcher } from './actor-switcher.tsx'
import { IncidentSwitch } from './incident.tsx'
import { ProjectMenu } from './project-menu.tsx'
import { RunStatus } from './run-status.tsx'

export const TopBar = ({ onSearch }: { onSearch: () => void }) => (
  <header className="top-bar">
    <ProjectMenu />
    <div className="grow">
      <RunStatus />
    </div>
    <Button variant="quiet" icon={Search} label="Command palette" command="palette" onClick={onSearch} />
    <IncidentSwitch />
    <TeamStatus />
    <ActorSwitcher />
  </header>
)
