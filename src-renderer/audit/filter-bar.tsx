import { X } from 'lucide-react'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { Button } from '../components/button.tsx'
import type { Names } from './names.ts'
import { clearFilter, type Fields, periods, setPeriod, useFields } from './store.ts'

interface ChoiceProps {
  name: 'projectId' | 'actor' | 'action'
  label: string
  options: { value: string; label?: string }[]
}

function Choice({ name, label, options }: ChoiceProps) {
  const chosen = useFields((fields) => fields[name])
  return (
    <select
      className="input"
      aria-label={label}
      data-set={chosen !== ''}
      value={chosen}
      onChange={(event) => useFields.setState({ [name]: event.target.value })}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {options.map(({ value, label: text = value }) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  )
}

function Day({ name, label }: { name: 'firstDay' | 'lastDay'; label: string }) {
  return (
    <input
      className="input"
      type="date"
      aria-label={label}
      max="9999-12-31"
      value={useFields((fields) => fields[name])}
      onChange={(event) => useFields.setState({ [name]: event.target.value })}
    />
  )
}

interface FilterBarProps {
  facets: RequestOutput<'audit.facets'> | undefined
  names: Names
  narrowed: boolean
}

export function FilterBar({ facets, names, narrowed }: FilterBarProps) {
  const { search, period } = useFields()
  const { projects = [], actors = [], actions = [] } = facets ?? {}
  return (
    <search className="audit-filters row wrap">
      <input
        className="input grow"
        type="search"
        aria-label="Search"
        placeholder="Search, or #12 for an event"
        maxLength={500}
        value={search}
        onChange={(event) => useFields.setState({ search: event.target.value })}
      />
      <Choice
        name="projectId"
        label="Project"
        options={projects.map(({ id }) => ({ value: id, label: names.project(id) }))}
      />
      <Choice
        name="actor"
        label="Actor"
        options={actors.map((value) => ({ value, label: names.person(value) }))}
      />
      <Choice name="action" label="Action" options={actions.map((value) => ({ value }))} />
      <select
        className="input"
        aria-label="Time"
        data-set={period !== 'any'}
        value={period}
        onChange={(event) => setPeriod(event.target.value as Fields['period'])}
      >
        {Object.entries(periods).map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      {period === 'days' && (
        <span className="row">
          <Day name="firstDay" label="First day" /> to <Day name="lastDay" label="Last day" />
        </span>
      )}
      {narrowed && (
        <Button variant="quiet" icon={X} onClick={clearFilter}>
          Clear
        </Button>
      )}
    </search>
  )
}
