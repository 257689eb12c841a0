import { useQuery } from '../bridge/use-query.ts'
import { Checkbox, TextField } from '../components/fields.tsx'
import { Callout } from '../components/states.tsx'

export interface AgentChoice {
  /** The ids of known agents. */
  agents: string[]
  command: string
}

export const chosenAgents = ({ agents, command }: AgentChoice): string[] =>
  command.trim() ? [...agents, command] : agents

export function AgentPicker({
  choice,
  onChange,
}: {
  choice: AgentChoice
  onChange: (part: Partial<AgentChoice>) => void
}) {
  const known = useQuery('agent.list', {}, { on: 'never' }).data ?? []
  const { agents, command } = choice
  const missing = known.filter(({ path }) => !path)
  const toggle = (id: string) =>
    onChange({ agents: agents.includes(id) ? agents.filter((other) => other !== id) : [...agents, id] })
  return (
    <fieldset className="agent-picker stack">
      <legend>Who does it?</legend>
      <div className="row wrap">
        <Checkbox
          label="The built-in agent"
          checked={chosenAgents(choice).length === 0}
          onChange={() => onChange({ agents: [], command: '' })}
        />
        {known
          .filter(({ id, path }) => path || agents.includes(id))
          .map(({ id, name }) => (
            <Checkbox key={id} label={name} checked={agents.includes(id)} onChange={() => toggle(id)} />
          ))}
      </div>
      {missing.length > 0 && (
        <details className="muted small">
          <summary>Not set up yet: {missing.map(({ name }) => name).join(', ')}</summary>
          <pre className="output">{missing.map(({ install }) => install).join('\n')}</pre>
        </details>
      )}
      <TextField
        mono
        label="Another agent’s command"
        hint="One that speaks the Agent Client Protocol. Choose several outside agents, and each does the task, to be compared."
        placeholder="goose acp"
        value={command}
        onChange={({ target }) => onChange({ command: target.value })}
      />
      {chosenAgents(choice).length > 0 && (
        <Callout tone="warn">
          An outside agent talks to its own provider. What it reads in the project goes there, with no secret
          masked.
        </Callout>
      )}
    </fieldset>
  )
}
