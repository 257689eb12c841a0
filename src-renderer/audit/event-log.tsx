import { RefreshCw, ScrollText, SearchX } from 'lucide-react'
import { memo, useState } from 'react'
import type { AuditEvent, AuditFilter } from '../../src-main/core/audit/audit-event.ts'
import { Button } from '../components/button.tsx'
import { clock } from '../components/format.ts'
import { Split } from '../components/split.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { VirtualList } from '../components/virtual-list.tsx'
import { EventDetail } from './event-detail.tsx'
import type { Names } from './names.ts'
import { stepOf, toneOf } from './steps.tsx'
import { clearFilter, useArchive } from './store.ts'
import { useEvents } from './use-events.ts'

const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' })

function dayOf({ at }: AuditEvent): string {
  const time = Date.parse(at)
  return Number.isNaN(time) ? 'No valid time' : dayFormat.format(time)
}

interface EventRowProps {
  event: AuditEvent
  actor: string
  project: string | null
  withStep: boolean
}

const EventRow = memo(function EventRow({ event, actor, project, withStep }: EventRowProps) {
  const { at, action, summary, seq } = event
  const step = withStep && stepOf(event)
  return (
    <div className="event" data-tone={toneOf(event)}>
      <time className="mono muted" dateTime={at}>
        {clock(at)}
      </time>
      <i />
      <span className="event-action mono clip toned">{action}</span>
      <div className="grow">
        <p className="clip">{summary}</p>
        {step && <div className="event-step muted small">{step}</div>}
      </div>
      {project && <span className="event-project clip muted">{project}</span>}
      <span className="event-actor clip muted" title={event.actor}>
        {actor}
      </span>
      <span className="event-number mono muted">#{seq}</span>
    </div>
  )
})

const NoEvents = ({ narrowed }: { narrowed: boolean }) =>
  narrowed ? (
    <Empty
      icon={SearchX}
      title="No event matches"
      action={<Button onClick={clearFilter}>Clear the filter</Button>}
    >
      A search finds the events in which each of your words begins a word, there or in the actor’s name. It
      passes over punctuation.
    </Empty>
  ) : (
    <Empty icon={ScrollText} title="Nothing here yet">
      Runs, checks, decisions, approvals and applies are recorded as they happen, each signed and linked to
      the one before.
    </Empty>
  )

interface EventLogProps {
  filter: AuditFilter
  /** The event to start from, and to show. */
  upTo: number | null
  narrowed: boolean
  names: Names
}

function Reading({ filter, upTo, narrowed, names, onCatchUp }: EventLogProps & { onCatchUp: () => void }) {
  const { query, behind, loadOlder, hold } = useEvents(filter, upTo)
  const [selected, setSelected] = useState(upTo)
  const { events = [], next = null } = query.data ?? {}
  // A change's story reads from its start, as long as all of it is here.
  const timeline = filter.changeId !== undefined
  const rows = timeline && next === null ? events.toReversed() : events
  const withSteps = filter.view === 'processing' || (timeline && filter.view !== 'compact')
  const event = selected === null ? undefined : events.find(({ seq }) => seq === selected)

  const projectOf = ({ projectId }: AuditEvent) => (projectId ? names.project(projectId) : null)
  const oneProject = timeline || filter.projectId !== undefined

  const detail = event ? (
    <EventDetail
      event={event}
      name={names.actorOf(event)}
      project={projectOf(event)}
      onClose={() => setSelected(null)}
    />
  ) : null
  const list = (
    <VirtualList
      label="Events"
      items={rows}
      keyOf={({ seq }) => String(seq)}
      rowHeight={withSteps ? 52 : filter.view === 'compact' ? 22 : 32}
      selected={event ? String(event.seq) : null}
      groupOf={dayOf}
      onEnd={loadOlder}
      onSelect={({ seq }) => {
        hold()
        setSelected(seq)
      }}
    >
      {(row) => (
        <EventRow
          event={row}
          actor={names.actorOf(row)}
          project={oneProject ? null : projectOf(row)}
          withStep={withSteps}
        />
      )}
    </VirtualList>
  )
  return (
    <Split name="the event" side="right" size={360} minSize={280} aside={detail}>
      <div className="events fill" data-view={filter.view} data-timeline={timeline}>
        <Loaded query={query}>{() => (rows.length > 0 ? list : <NoEvents narrowed={narrowed} />)}</Loaded>
        {behind && (
          <Button size="small" variant="primary" icon={RefreshCw} onClick={onCatchUp}>
            Show newer events
          </Button>
        )}
      </div>
    </Split>
  )
}

/** Another filter, or catching up, starts a new reading from the top. */
export function EventLog(props: EventLogProps) {
  const [round, setRound] = useState(0)
  const key = JSON.stringify([props.filter, props.upTo, round, useArchive()])
  return <Reading key={key} {...props} onCatchUp={() => setRound(round + 1)} />
}
