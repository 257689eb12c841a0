import './palette.css'
import { Command } from 'cmdk'
import { useState } from 'react'
import { bridge } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Keys } from '../components/keys.tsx'
import { statusLabels } from '../components/labels.ts'
import { availableCommands, runCommand } from './commands.ts'
import { showChange } from './navigation.ts'
import { openProject } from './projects.ts'
import { useProject } from './session.ts'

function holdsEveryWord(_value: string, search: string, keywords: string[] = []) {
  const text = keywords.join(' ').toLowerCase()
  return Number(
    search
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word)),
  )
}

/** Loaded with the shell: keys typed before it showed would act as commands. */
export function Palette({ onClose }: { onClose: () => void }) {
  const project = useProject()
  const [ids] = useState(() => availableCommands().filter((id) => id !== 'palette'))
  const changes = useQuery('change.list', { projectId: project?.id, limit: 50 }, { on: 'never' })
  const recent = useQuery('project.recent', {}, { on: 'never' })
  const choose = (work: () => unknown) => () => {
    onClose()
    void attempt(work)
  }
  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label="Command palette"
      filter={holdsEveryWord}
      loop
      overlayClassName="overlay"
      contentClassName="dialog palette"
    >
      <Command.Input placeholder="Find a command, a change or a project" />
      <Command.List>
        <Command.Empty>Nothing matches.</Command.Empty>
        {Object.entries(Object.groupBy(ids, (id) => bridge.commands[id].group)).map(([group, members]) => (
          <Command.Group key={group} heading={group}>
            {members.map((id) => (
              <Command.Item
                key={id}
                value={id}
                keywords={[bridge.commands[id].label]}
                onSelect={choose(() => runCommand(id))}
              >
                <span className="grow">{bridge.commands[id].label}</span>
                <Keys command={id} />
              </Command.Item>
            ))}
          </Command.Group>
        ))}
        {Boolean(changes.data?.length) && (
          <Command.Group heading="Recent changes">
            {changes.data?.map(({ id, title, status }) => (
              <Command.Item
                key={id}
                value={id}
                keywords={[title, id]}
                onSelect={choose(() => showChange(id))}
              >
                <span className="grow clip">{title}</span>
                <Badge {...statusLabels[status]} />
              </Command.Item>
            ))}
          </Command.Group>
        )}
        {Boolean(recent.data?.length) && (
          <Command.Group heading="Recent projects">
            {recent.data?.map(({ name, path }) => (
              <Command.Item
                key={path}
                value={path}
                keywords={[name]}
                onSelect={choose(() => openProject(path))}
              >
                {name} <span className="grow clip muted small">{path}</span>
              </Command.Item>
            ))}
          </Command.Group>
        )}
      </Command.List>
    </Command.Dialog>
  )
}
