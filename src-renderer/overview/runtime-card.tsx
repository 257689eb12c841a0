import type { ReactNode } from 'react'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { chainStatus } from '../audit/chain-status.ts'
import { type Query, useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Fact, Facts } from '../components/facts.tsx'
import { Link } from '../components/link.tsx'
import { Card } from '../components/page.tsx'
import { goTo, showSettings } from '../shell/navigation.ts'
import { Reset } from './reset.tsx'

type Runtime = RequestOutput<'runtime.show'>

const datastoreNames = { sqlite: 'SQLite', postgres: 'PostgreSQL' }
const sandboxNames = { bubblewrap: 'Bubblewrap', seatbelt: 'Seatbelt' }

interface Reading {
  value: ReactNode
  note?: string | null
  link?: { label: string; open: () => void }
}

const readings: Record<string, (runtime: Runtime) => Reading> = {
  Gate: ({ server }) => ({
    value: server ? 'The team’s server' : 'This computer',
    link: { label: server ? 'Connection' : 'Join a team', open: () => showSettings('team') },
  }),
  Datastore: ({ datastore }) => ({ value: datastoreNames[datastore.kind], note: datastore.location }),
  Queue: ({ queue, server }) => ({
    value: queue === 'bullmq' ? 'BullMQ on Redis' : server ? 'In the server’s process' : 'In this process',
  }),
  Identity: ({ identity }) =>
    identity === 'real'
      ? { value: 'Real actors' }
      : {
          value: <Badge label="Demo" tone="warn" />,
          note: 'Anyone may act as anyone.',
          link: { label: 'Set up people', open: () => showSettings('people') },
        },
  Sandbox: ({ sandbox: { kind, problem } }) =>
    kind === 'none'
      ? { value: <Badge label="None" tone="warn" />, note: problem }
      : { value: sandboxNames[kind] },
  Model: ({ model }) =>
    model
      ? { value: model.name, note: model.host }
      : { value: 'None', link: { label: 'Set a model', open: () => showSettings('model') } },
}

function readChain(status: RequestOutput<'audit.status'>): Reading {
  const { badge, words } = chainStatus(status)
  return {
    value: <Badge {...badge} />,
    note: words,
    link: { label: 'Open the log', open: () => goTo('audit') },
  }
}

function Line<Data>({
  label,
  query,
  read,
}: {
  label: string
  query: Query<Data>
  read: (data: Data) => Reading
}) {
  const unknown = {
    value: <span className="muted">{query.error ? 'Unknown' : 'Checking…'}</span>,
    note: query.error,
  }
  const { value, note, link }: Reading = query.data ? read(query.data) : unknown
  return (
    <Fact label={label} note={note}>
      <div className="row">
        <span className="grow">{value}</span>
        {link && (
          <Link className="small" onClick={link.open}>
            {link.label}
          </Link>
        )}
      </div>
    </Fact>
  )
}

/** It fills in by itself, so that the rest of the page never waits for the sandbox to be probed. */
export function RuntimeCard() {
  const runtime = useQuery('runtime.show', {})
  const status = useQuery('audit.status', {})
  return (
    <Card title="Runtime" actions={<Reset />}>
      <Facts narrow>
        {Object.entries(readings).map(([label, read]) => (
          <Line key={label} label={label} query={runtime} read={read} />
        ))}
        <Line label="Chain" query={status} read={readChain} />
      </Facts>
    </Card>
  )
}
