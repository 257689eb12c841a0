import './page.css'
import type { ReactNode } from 'react'

interface Titled {
  title: string
  description?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

const Heading = ({
  as: Tag,
  title,
  description,
  actions,
}: Omit<Titled, 'children'> & { as: 'h1' | 'h2' }) => (
  <header>
    <div className="grow">
      <Tag className="prose">{title}</Tag>
      {description && <p className="muted">{description}</p>}
    </div>
    {actions && <div className="row">{actions}</div>}
  </header>
)

/** A scrolling page with a heading. */
export const Page = ({ narrow, children, ...heading }: Titled & { narrow?: boolean }) => (
  <section className="scroll" aria-label={heading.title} tabIndex={0}>
    <div className="page" data-narrow={narrow}>
      <Heading as="h1" {...heading} />
      {children}
    </div>
  </section>
)

export const Card = ({ children, ...heading }: Titled) => (
  <section className="card stack" aria-label={heading.title}>
    <Heading as="h2" {...heading} />
    {children}
  </section>
)

/** Figures in a ruled strip. */
export const Stats = ({ children }: { children: ReactNode }) => <dl className="stats">{children}</dl>

export const Stat = ({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }) => (
  <div>
    <dt className="eyebrow">{label}</dt>
    <dd className="stat-value">{children}</dd>
    {note && <dd className="muted small">{note}</dd>}
  </div>
)

/** The heading of a pane that fills the window, above its tabs. */
export const PaneHeader = ({ title, children }: { title: string; children: ReactNode }) => (
  <header className="pane-header row">
    <h1>{title}</h1>
    {children}
  </header>
)
