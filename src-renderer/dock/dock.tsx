import './dock.css'
import { ChevronDown, ChevronUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../components/button.tsx'
import { deferred } from '../components/deferred.tsx'
import { Split } from '../components/split.tsx'
import { Tabs } from '../components/tabs.tsx'
import { useCommand } from '../shell/commands.ts'
import { Timeline } from './activity.tsx'
import { openDock, useDock } from './store.ts'

const Terminal = deferred(() => import('./terminal.tsx'))

const tabs = [
  { value: 'terminal', label: 'Terminal' },
  { value: 'activity', label: 'Activity' },
] as const

const toggle = () => useDock.setState(({ open }) => ({ open: !open }))

interface DockProps {
  /** Whose output the terminal shows. */
  projectPath: string
  runId: string | null
}

function Dock({ projectPath, runId }: DockProps) {
  const tab = useDock((dock) => dock.tab)
  const hide = (
    <Button
      variant="quiet"
      size="small"
      icon={ChevronDown}
      label="Hide the terminal"
      command="toggleDock"
      onClick={toggle}
    />
  )
  return (
    <section className="dock fill" aria-label="Terminal and activity">
      <Tabs label="Output" tabs={tabs} value={tab} onChange={openDock} actions={hide}>
        {tab === 'terminal' && <Terminal projectPath={projectPath} />}
        {tab === 'activity' &&
          (runId ? (
            <Timeline key={runId} runId={runId} />
          ) : (
            <p className="dock-note muted">Each step of a review or a task appears here.</p>
          ))}
      </Tabs>
    </section>
  )
}

/** Puts the terminal and a run's activity below its children. */
export function WithDock({ children, ...shown }: DockProps & { children: ReactNode }) {
  const open = useDock((dock) => dock.open)
  useCommand('toggleDock', toggle)
  return (
    <div className="fill">
      <Split
        name="the terminal"
        side="bottom"
        size={190}
        minSize={110}
        aside={open ? <Dock {...shown} /> : null}
      >
        {children}
      </Split>
      {!open && (
        <div className="dock-closed">
          {tabs.map(({ value, label }) => (
            <Button key={value} variant="quiet" size="small" onClick={() => openDock(value)}>
              {label}
            </Button>
          ))}
          <span className="grow" />
          <Button
            variant="quiet"
            size="small"
            icon={ChevronUp}
            label="Show the terminal"
            command="toggleDock"
            onClick={toggle}
          />
        </div>
      )}
    </div>
  )
}
