import './facts.css'
import type { ReactNode } from 'react'

/** Names and their values, in two columns. */
export const Facts = ({ narrow, children }: { narrow?: boolean; children: ReactNode }) => (
  <dl className="facts" data-narrow={narrow}>
    {children}
  </dl>
)

export const Fact = ({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }) => (
  <>
    <dt>{label}</dt>
    <dd>
      {children}
      {note && <p className="muted small">{note}</p>}
    </dd>
  </>
)
