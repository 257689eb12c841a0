import {
  Check,
  ChevronDown,
  FlaskConical,
  FolderOpen,
  GitBranch,
  Route,
  ShieldCheck,
  ShieldOff,
  X,
} from 'lucide-react'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Menu, MenuItem, MenuLine } from '../components/menu.tsx'
import { useWork } from '../work/choices.ts'
import { chooseProject, closeProject, openDemo, openProject, setTrust, tourApprovals } from './projects.ts'
import { useProject, useRefusal } from './session.ts'

function Items() {
  const project = useProject()
  const recent = useQuery('project.recent', {}, { on: 'never' })
  const refusal = useRefusal('run')
  return (
    <>
      <MenuItem icon={FolderOpen} onSelect={chooseProject}>
        Open folder…
      </MenuItem>
      <MenuItem icon={FlaskConical} refusal={refusal} onSelect={openDemo}>
        Try the demo
      </MenuItem>
      <MenuItem icon={Route} refusal={refusal} onSelect={tourApprovals}>
        Tour the approvals
      </MenuItem>
      {project && (
        <>
          <MenuLine />
          <MenuItem
            icon={project.trusted ? ShieldOff : ShieldCheck}
            refusal={refusal}
            onSelect={() => setTrust(project.path, !project.trusted)}
          >
            {project.trusted ? 'Stop trusting this project' : 'Trust this project'}
          </MenuItem>
          <MenuItem icon={X} onSelect={closeProject}>
            Close project
          </MenuItem>
        </>
      )}
      {recent.data?.length ? <MenuLine /> : null}
      {recent.data?.slice(0, 8).map(({ name, path }) => (
        <MenuItem
          key={path}
          icon={path === project?.path ? Check : undefined}
          detail={path}
          onSelect={() => openProject(path)}
        >
          {name}
        </MenuItem>
      ))}
    </>
  )
}

export function ProjectMenu() {
  const project = useProject()
  // The branch may have been switched since the project was opened.
  const branch = (useWork(project).data ?? project?.git)?.branch
  const trigger = (
    <button
      type="button"
      className="bar-button"
      aria-label={`Project: ${project?.name ?? 'No project'}`}
      title={project?.path}
    >
      <strong className="clip">{project?.name ?? 'No project'}</strong>

      <ChevronDown className="muted" />
    </button>
  )
  return (
    <>
      <Menu align="start" trigger={trigger}>
        <Items />
      </Menu>
      {branch && (
        <span className="branch muted small">
          <GitBranch /> <span className="clip">{branch}</span>
        </span>
      )}
      {project?.trusted === false && <Badge label="Not trusted" tone="warn" />}
    </>
  )
}
