import './states.css'
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Query } from '../bridge/use-query.ts'
import { Button } from './button.tsx'
import type { Tone } from './labels.ts'

interface EmptyProps {
  icon: LucideIcon
  title: string
  /** Why it is empty, and what to do next. */
  children?: ReactNode
  action?: ReactNode
}

export const Empty = ({ icon: Icon, title, children, action }: EmptyProps) => (
  <div className="empty">
    <Icon />
    <p className="empty-title">{title}</p>
    {children && <p className="muted prose">{children}</p>}
    {action && <div className="row wrap">{action}</div>}
  </div>
)

export const Loading = ({ label = 'Loading…' }: { label?: string }) => (
  <output className="loading">
    <LoaderCircle className="spin" /> {label}
  </output>
)

const calloutIcons: Partial<Record<Tone, LucideIcon>> = {
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
}

export function Callout({ tone, action, children }: { tone: Tone; action?: ReactNode; children: ReactNode }) {
  const Icon = calloutIcons[tone] ?? Info
  return (
    <div className="callout" data-tone={tone} role={tone === 'bad' ? 'alert' : 'note'}>
      <Icon />
      <div className="callout-text prose">{children}</div>
      {action}
    </div>
  )
}

/** A query's data, or its loading or error state. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>
  children: (data: Data) => ReactNode
}) {
  if (query.error !== null) {
    return (
      <Empty
        icon={CircleAlert}
        title="This could not be read"
        action={<Button onClick={query.reload}>Try again</Button>}
      >
        {query.error}
      </Empty>
    )
  }
  return query.data === undefined ? <Loading /> : children(query.data)
}
